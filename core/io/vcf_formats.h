// The two kinds of VcfInput, and what they share.
#pragma once

#include "core/io/htslib.h"
#include "core/io/vcf_input.h"

namespace metarnn {

std::unique_ptr<VcfInput> open_text_vcf(const Path& path, SniffedFile file);
std::unique_ptr<VcfInput> open_bcf(const Path& path, SniffedFile file);

// Bounds the memory: a batch takes a few megabytes, and one thread reads no more than these can use.
inline constexpr size_t kMostBatchesInFlight = 24;

// `last` is the record's last base.
bool is_in_regions(const VcfSite& site, int64_t last, const RegionSet& regions);

}  // namespace metarnn
