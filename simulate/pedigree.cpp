#include "simulate/pedigree.h"

#include <algorithm>
#include <cmath>

namespace metarnn::simulate {

Pedigree::Pedigree(size_t people, Random& random) {
  while (size() < people) add_family(random);
  parents_.resize(people);
  family_starts_.push_back(people);
  for (uint32_t person = 0; person < people; ++person) {
    if (parents_[person].mother == kNobody) founders_.push_back(person);
  }
}

void Pedigree::add_family(Random& random) {
  const auto add = [&](Parents parents) {
    parents_.push_back(parents);
    return static_cast<uint32_t>(size() - 1);
  };
  family_starts_.push_back(size());
  const uint32_t first = add({});
  if (random.chance(0.3)) return;
  const Parents couple{first, add({})};
  for (int children = random.between(1, 4); children > 0; --children) {
    const uint32_t child = add(couple);
    if (!random.chance(0.4)) continue;
    const Parents next{child, add({})};
    for (int grandchildren = random.between(1, 3); grandchildren > 0; --grandchildren) add(next);
  }
}

Kinship Pedigree::relationships() const {
  Kinship result{"kinship"};
  for (size_t family = 0; family + 1 < family_starts_.size(); ++family) {
    const uint32_t first = family_starts_[family];
    const uint32_t count = family_starts_[family + 1] - first;
    std::vector<std::vector<double>> related(count, std::vector<double>(count));
    for (uint32_t i = 0; i < count; ++i) {
      const auto [mother, father] = parents_[first + i];
      related[i][i] = 1;  // nobody is inbred
      for (uint32_t j = 0; j < i && mother != kNobody; ++j) {
        related[i][j] = related[j][i] = (related[mother - first][j] + related[father - first][j]) / 2;
      }
      for (uint32_t j = 0; j <= i; ++j) {
        if (related[i][j] > 0) result.entries.push_back({first + i, first + j, related[i][j]});
      }
    }
  }
  return result;
}

std::vector<double> Pedigree::draw_polygenic(Random& random) const {
  std::vector<double> values;
  values.reserve(size());
  for (const auto& [mother, father] : parents_) {
    const double own = random.normal();
    values.push_back(mother == kNobody ? own : (values[mother] + values[father]) / 2 + own * std::sqrt(0.5));
  }
  return values;
}

std::vector<Genotypes::Carrier> Pedigree::draw_carriers(double frequency, Random& random) const {
  // The founders' chromosomes are in a row, and the gaps between those with the allele are geometric.
  const auto gap = [&] { return std::floor(std::log(1 - random.uniform()) / std::log1p(-frequency)); };
  const auto owner = [&](double chromosome) {
    return chromosome < 2.0 * founders_.size() ? founders_[static_cast<size_t>(chromosome) / 2] : kNobody;
  };
  std::vector<Genotypes::Carrier> carriers;
  std::vector<float> copies;
  for (double chromosome = gap(); owner(chromosome) != kNobody;) {
    const auto next_family = std::ranges::upper_bound(family_starts_, owner(chromosome));
    const uint32_t first = next_family[-1];
    copies.assign(*next_family - first, 0);
    while (owner(chromosome) < *next_family) {
      ++copies[owner(chromosome) - first];
      chromosome += 1 + gap();
    }
    for (uint32_t person = first; person < *next_family; ++person) {
      for (const uint32_t parent : {parents_[person].mother, parents_[person].father}) {
        if (parent != kNobody && random.chance(copies[parent - first] / 2)) ++copies[person - first];
      }
      if (copies[person - first] > 0) carriers.push_back({person, copies[person - first]});
    }
  }
  return carriers;
}

}  // namespace metarnn::simulate
