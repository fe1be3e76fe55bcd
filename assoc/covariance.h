// M = D + sum of variance x kinship over people, with D diagonal, and what the model needs of its inverse.
// People fall into groups with no relatives outside. A large group in which most pairs are related is
// inverted as a dense block, and everyone else shares one sparse factor, so the cost follows the structure
// whatever form the matrices came in.
#pragma once

#include <span>
#include <vector>

#include "assoc/matrix.h"
#include "assoc/sparse_cholesky.h"
#include "assoc/sparse_vector.h"
#include "core/cohort/cohort.h"

namespace metarnn::assoc {

class Covariance {
 public:
  // Keeps the span.
  Covariance(size_t people, std::span<const Kinship> kinships);

  // False unless M is positive definite. All that follows is of the last call.
  bool factor(std::span<const double> diagonal, std::span<const double> variances);

  // x becomes inverse(M) x.
  void solve(std::span<double> x) const;
  // G' inverse(M) G. Thread-safe.
  Matrix gram(std::span<const SparseVector> columns) const;

  struct Traces {
    std::vector<double> inverse_diagonal;
    std::vector<double> kinships;  // the trace of inverse(M) K
  };
  Traces traces();

 private:
  // Of a person: a dense block, or kNobody for the sparse factor, and the row there.
  struct Seat {
    uint32_t block;
    uint32_t row;
  };
  struct Block {
    size_t size;
    size_t first_slot;  // the sparse factor's rows come first, then those of each block
    Matrix inverse;
  };

  size_t slot(const Seat& seat) const {
    return seat.block == kNobody ? seat.row : blocks_[seat.block].first_slot + seat.row;
  }
  double inverse_at(uint32_t row, uint32_t column) const;

  std::span<const Kinship> kinships_;
  std::vector<Seat> seats_;
  std::vector<Block> blocks_;
  size_t sparse_size_ = 0;
  SparseCholesky sparse_;
};

// K x
std::vector<double> multiply(const Kinship& kinship, std::span<const double> x);

}  // namespace metarnn::assoc
