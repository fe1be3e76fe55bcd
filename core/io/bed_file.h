#pragma once

#include <vector>

#include "core/genome/locus.h"
#include "core/io/file_descriptor.h"

namespace metarnn {

// The intervals of a BED file, which count from 0 and leave out their end. Only primary chromosomes can be
// named.
std::vector<Region> read_bed(const Path& path);

}  // namespace metarnn
