// The Cholesky factor L of a sparse symmetric matrix A, in an order that keeps it sparse. Eigen is behind
// this, in one file, because it is slow to compile.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assoc/sparse_vector.h"
#include "core/cohort/cohort.h"

namespace metarnn::assoc {

class SparseCholesky {
 public:
  // `entries` are of the lower triangle and include the whole diagonal; repeated ones add up. False unless
  // the matrix is positive definite.
  bool factor(size_t size, std::span<const Kinship::Entry> entries);

  // x becomes inverse(A) x.
  void solve(std::span<double> x) const;
  // h with h1'h2 = x1' inverse(A) x2. It costs in proportion to the part of L that x reaches. `zeros` is
  // scratch of at least the matrix's size, which is zero before and after.
  SparseVector whiten(const SparseVector& x, std::span<double> zeros) const;

  // Finds the entries of inverse(A) at which A has one, by the recurrence of Takahashi, Fagan and Chen.
  void invert_selected();
  double inverse_at(uint32_t row, uint32_t column) const;

 private:
  size_t size() const { return place_.size(); }
  // One step of forward substitution.
  void eliminate(uint32_t column, std::span<double> x) const;

  std::vector<uint32_t> place_;  // of each row of A in L
  // L by columns. Rows ascend, so the diagonal is first and the column's parent in the elimination tree next.
  std::vector<size_t> starts_;
  std::vector<uint32_t> rows_;
  std::vector<double> values_;
  std::vector<double> inverse_;  // laid out as values_
};

}  // namespace metarnn::assoc
