#include "assoc/sparse_cholesky.h"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <queue>
#include <utility>

namespace metarnn::assoc {
namespace {

// Above this share of the rows, sweeping every column beats following the elimination tree.
constexpr size_t kSweepShare = 32;

}  // namespace

bool SparseCholesky::factor(size_t size, std::span<const Kinship::Entry> entries) {
  if (size == 0) return true;
  using Sparse = Eigen::SparseMatrix<double, Eigen::ColMajor, Eigen::Index>;
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(entries.size());
  for (const auto& [row, column, value] : entries) triplets.emplace_back(row, column, value);
  Sparse matrix(static_cast<Eigen::Index>(size), static_cast<Eigen::Index>(size));
  matrix.setFromTriplets(triplets.begin(), triplets.end());

  const Eigen::SimplicialLLT<Sparse> solver(matrix);
  if (solver.info() != Eigen::Success) return false;
  const Sparse& lower = solver.matrixL().nestedExpression();
  const Eigen::Index* places = solver.permutationP().indices().data();
  place_.assign(places, places + size);
  starts_.assign(lower.outerIndexPtr(), lower.outerIndexPtr() + size + 1);
  rows_.assign(lower.innerIndexPtr(), lower.innerIndexPtr() + lower.nonZeros());
  values_.assign(lower.valuePtr(), lower.valuePtr() + lower.nonZeros());
  return std::all_of(values_.begin(), values_.end(), [](double value) { return std::isfinite(value); });
}

void SparseCholesky::eliminate(uint32_t column, std::span<double> x) const {
  const double solved = x[column] /= values_[starts_[column]];
  for (size_t k = starts_[column] + 1; k < starts_[column + 1]; ++k) x[rows_[k]] -= values_[k] * solved;
}

void SparseCholesky::solve(std::span<double> x) const {
  std::vector<double> ordered(size());
  for (size_t i = 0; i < size(); ++i) ordered[place_[i]] = x[i];
  for (uint32_t column = 0; column < size(); ++column) eliminate(column, ordered);
  for (size_t column = size(); column-- > 0;) {
    double sum = ordered[column];
    for (size_t k = starts_[column] + 1; k < starts_[column + 1]; ++k) sum -= values_[k] * ordered[rows_[k]];
    ordered[column] = sum / values_[starts_[column]];
  }
  for (size_t i = 0; i < size(); ++i) x[i] = ordered[place_[i]];
}

SparseVector SparseCholesky::whiten(const SparseVector& x, std::span<double> zeros) const {
  for (const auto& [index, value] : x) zeros[place_[index]] = value;
  SparseVector result;
  result.reserve(2 * x.size());
  const auto take = [&](uint32_t column) {
    if (zeros[column] == 0) return;
    eliminate(column, zeros);
    result.push_back({column, std::exchange(zeros[column], 0)});
  };
  if (x.size() * kSweepShare > size()) {
    for (uint32_t column = 0; column < size(); ++column) take(column);
    return result;
  }
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> reached;
  for (const SparseEntry& entry : x) reached.push(place_[entry.index]);
  while (!reached.empty()) {
    const uint32_t column = reached.top();
    while (!reached.empty() && reached.top() == column) reached.pop();
    take(column);
    if (starts_[column] + 1 < starts_[column + 1]) reached.push(rows_[starts_[column] + 1]);
  }
  return result;
}

void SparseCholesky::invert_selected() {
  inverse_.assign(values_.size(), 0);
  for (size_t column = size(); column-- > 0;) {
    const size_t diagonal = starts_[column];
    const size_t end = starts_[column + 1];
    const double pivot = values_[diagonal];
    for (size_t a = diagonal + 1; a < end; ++a) {
      // The rows of this column from a on are all rows of the column that row a names.
      size_t at = starts_[rows_[a]];
      inverse_[a] -= inverse_[at] * values_[a];
      for (size_t b = a + 1; b < end; ++b) {
        while (rows_[at] != rows_[b]) ++at;
        inverse_[a] -= inverse_[at] * values_[b];
        inverse_[b] -= inverse_[at] * values_[a];
      }
    }
    double sum = 1 / pivot;
    for (size_t a = diagonal + 1; a < end; ++a) sum -= values_[a] * (inverse_[a] /= pivot);
    inverse_[diagonal] = sum / pivot;
  }
}

double SparseCholesky::inverse_at(uint32_t row, uint32_t column) const {
  const auto [low, high] = std::minmax(place_[row], place_[column]);
  const uint32_t* found = std::lower_bound(&rows_[starts_[low]], rows_.data() + starts_[low + 1], high);
  return inverse_[found - rows_.data()];
}

}  // namespace metarnn::assoc
