// A set of places in the genome, as sorted regions that do not overlap.
#pragma once

#include <span>
#include <vector>

#include "core/genome/locus.h"

namespace metarnn {

class RegionSet {
 public:
  // In any order; they may overlap.
  explicit RegionSet(std::vector<Region> regions);

  std::span<const Region> regions() const { return regions_; }
  bool overlaps(const Region& region) const;

 private:
  std::vector<Region> regions_;
};

// Regions with commas between them, which may also group digits: `17:7,661,779-7,687,550,X`.
std::optional<std::vector<Region>> parse_regions(std::string_view text);

}  // namespace metarnn
