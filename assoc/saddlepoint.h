// The saddlepoint approximation to the distribution of a score (Dey et al. 2017; for mixed models, Zhou et
// al. 2018). Given the random effects, the score is a sum of independent skewed terms, with more variance
// than it really has. Zhou et al. scale the score up to match, which can carry that of a very rare variant
// past the largest value that the sum can take, to a p-value near zero. Here the tail is taken at the score
// itself, and it is the tail's normal deviate that is scaled.
#pragma once

#include <span>
#include <vector>

#include "assoc/matrix.h"
#include "assoc/sparse_vector.h"
#include "assoc/working_model.h"

namespace metarnn::assoc {

// The sum of coefficient x (outcome - mean) over `terms`, plus a normal variable.
struct SkewedSum {
  struct Term {
    double coefficient;
    double mean;
  };

  Family family;  // binomial or poisson
  std::vector<Term> terms;
  double normal_variance = 0;

  // The probability above `value`, which is well above zero.
  double tail(double value) const;
};

// Counts, and binary traits in which the rarer outcome has a mean probability under 40% given the covariates.
bool is_skewed(const Observations& observations, const MixedFit& fit);

class Saddlepoint {
 public:
  Saddlepoint(const Observations& observations, const Design& design, std::span<const Response> responses);

  // Two-sided, for the score of `genotypes` (over people). Thread-safe.
  double p_value(const SparseVector& genotypes, double score, double score_variance) const;

 private:
  Family family_;
  std::vector<uint32_t> first_observation_;  // of each person, and then the end
  std::vector<Response> responses_;
  // [term, observation]: the design, made orthonormal under the working weights.
  Matrix basis_;
};

}  // namespace metarnn::assoc
