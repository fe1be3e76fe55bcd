// Using the tabix or CSI index beside a VCF or BCF.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/genome/region_set.h"
#include "core/io/text_chunk.h"

namespace metarnn {

// Where an index of the file would lie.
std::array<Path, 2> index_paths(const Path& path);

// The parts of a BGZF file, in order, that hold every record in the regions. Nothing if it has no index, or
// one that is older than the file. `bcf_header` is null for text.
std::optional<std::vector<FileRange>> indexed_ranges(const Path& path, const bcf_hdr_t* bcf_header,
                                                     const RegionSet& regions);

}  // namespace metarnn
