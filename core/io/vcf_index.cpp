#include "core/io/vcf_index.h"

#include <htslib/tbx.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/error.h"

namespace metarnn {
namespace {

namespace fs = std::filesystem;

// `names` are the index's chromosomes, by their number in it.
std::vector<FileRange> query_ranges(const hts_idx_t& index, std::span<const char* const> names,
                                    const RegionSet& regions) {
  std::vector<FileRange> ranges;
  for (size_t number = 0; number < names.size(); ++number) {
    const auto contig = names[number] != nullptr ? parse_contig(names[number]) : std::nullopt;
    if (!contig) continue;
    for (const Region& region : std::ranges::equal_range(regions.regions(), *contig, {}, &Region::contig)) {
      const Htslib<hts_itr_t> found(hts_itr_query(&index, static_cast<int>(number), region.first.zero_based(),
                                                  region.last.one_based(), nullptr));
      if (!found) fail("cannot look up {} in the index", names[number]);
      for (int i = 0; i < found->n_off; ++i) ranges.push_back({found->off[i].u, found->off[i].v});
    }
  }
  std::ranges::sort(ranges, {}, &FileRange::begin);
  std::vector<FileRange> merged;
  for (const FileRange& range : ranges) {
    if (!merged.empty() && range.begin >> 16 <= merged.back().end >> 16) {  // they share a block
      merged.back().end = std::max(merged.back().end, range.end);
    } else {
      merged.push_back(range);
    }
  }
  return merged;
}

std::vector<FileRange> read_ranges(const Path& path, const Path& index_path, const bcf_hdr_t* bcf_header,
                                   const RegionSet& regions) {
  const Path file = fs::absolute(path);
  const Path index_file = fs::absolute(index_path);
  if (bcf_header != nullptr) {
    std::vector<const char*> names(bcf_header->n[BCF_DT_CTG]);
    for (size_t i = 0; i < names.size(); ++i) names[i] = bcf_hdr_id2name(bcf_header, static_cast<int>(i));
    const Htslib<hts_idx_t> index(bcf_index_load3(file.c_str(), index_file.c_str(), 0));
    if (index) return query_ranges(*index, names, regions);
  } else if (const std::unique_ptr<tbx_t, decltype(&tbx_destroy)> tabix(
                 tbx_index_load3(file.c_str(), index_file.c_str(), 0), tbx_destroy);
             tabix) {
    int count = 0;
    const std::unique_ptr<const char*, decltype(&std::free)> names(tbx_seqnames(tabix.get(), &count),
                                                                   std::free);
    return query_ranges(*tabix->idx, {names.get(), static_cast<size_t>(count)}, regions);
  }
  reject("{}: is not a readable index. Remove it, or make it again", index_path.string());
}

}  // namespace

std::array<Path, 2> index_paths(const Path& path) {
  return {path.string() + ".csi", path.string() + ".tbi"};
}

std::optional<std::vector<FileRange>> indexed_ranges(const Path& path, const bcf_hdr_t* bcf_header,
                                                     const RegionSet& regions) {
  std::error_code ignored;
  if (is_standard_stream(path) || !is_regular_file(path, ignored)) return {};
  for (const Path& index : index_paths(path)) {
    if (is_regular_file(index, ignored) && last_write_time(index) >= last_write_time(path)) {
      return read_ranges(path, index, bcf_header, regions);
    }
  }
  return {};
}

}  // namespace metarnn
