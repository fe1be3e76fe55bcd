// Simulated families of one to three generations, and what runs in them.
#pragma once

#include <cstdint>
#include <vector>

#include "core/cohort/cohort.h"
#include "core/cohort/genotypes.h"
#include "core/random.h"

namespace metarnn::simulate {

class Pedigree {
 public:
  // Parents are numbered before their children, and each family's members together.
  Pedigree(size_t people, Random& random);

  size_t size() const { return parents_.size(); }
  // Twice the kinship coefficients: 1 on the diagonal, and 0.5 for siblings.
  Kinship relationships() const;
  // Normal values whose covariance is the relationships.
  std::vector<double> draw_polygenic(Random& random) const;
  // Gives founders an allele at this frequency, and passes it down. The time goes with its carriers.
  std::vector<Genotypes::Carrier> draw_carriers(double frequency, Random& random) const;

 private:
  struct Parents {
    uint32_t mother = kNobody;  // both are kNobody for a founder
    uint32_t father = kNobody;
  };

  void add_family(Random& random);

  std::vector<Parents> parents_;
  std::vector<uint32_t> founders_;
  std::vector<uint32_t> family_starts_;  // and then the end
};

}  // namespace metarnn::simulate
