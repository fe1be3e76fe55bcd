#include "core/genome/region_set.h"

#include <algorithm>
#include <string>

#include "core/text.h"

namespace metarnn {

RegionSet::RegionSet(std::vector<Region> regions) {
  std::ranges::sort(regions, {}, [](const Region& region) { return Locus{region.contig, region.first}; });
  for (const Region& region : regions) {
    if (!regions_.empty() && regions_.back().overlaps(region)) {
      regions_.back().last = std::max(regions_.back().last, region.last);
    } else {
      regions_.push_back(region);
    }
  }
}

bool RegionSet::overlaps(const Region& region) const {
  const auto next = std::ranges::lower_bound(regions_, Locus{region.contig, region.first}, {},
                                             [](const Region& own) { return Locus{own.contig, own.last}; });
  return next != regions_.end() && next->overlaps(region);
}

std::optional<std::vector<Region>> parse_regions(std::string_view text) {
  std::vector<std::string> spellings;
  for (const std::string_view part : split(text, ',')) {
    // No chromosome's name starts with three digits.
    const bool is_digit_group = part.size() >= 3 && part.find_first_not_of("0123456789") >= 3;
    if (spellings.empty() || !is_digit_group) spellings.emplace_back();
    spellings.back() += trim(part);
  }
  std::vector<Region> regions;
  for (const std::string& spelling : spellings) {
    const auto region = parse_region(spelling);
    if (!region) return {};
    regions.push_back(*region);
  }
  return regions;
}

}  // namespace metarnn
