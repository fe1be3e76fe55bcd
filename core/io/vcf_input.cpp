#include "core/io/vcf_input.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/io/vcf_formats.h"

namespace metarnn {

std::unique_ptr<VcfInput> VcfInput::open(const Path& path) {
  SniffedFile file(path);
  const htsCompression compression = file.format().compression;
  if (compression != no_compression && compression != gzip && compression != bgzf) {
    reject("{}: is not plain text, gzip or BGZF. Unpack it, or compress it with bgzip", file.name());
  }
  return file.format().format == bcf ? open_bcf(path, std::move(file)) : open_text_vcf(path, std::move(file));
}

bool is_in_regions(const VcfSite& site, int64_t last, const RegionSet& regions) {
  const auto position = [](int64_t value) {
    return Position(static_cast<int32_t>(std::clamp<int64_t>(value, 1, kLastPosition.one_based())));
  };
  const auto contig = parse_contig(site.contig);
  return contig && regions.overlaps({*contig, position(site.position), position(last)});
}

}  // namespace metarnn
