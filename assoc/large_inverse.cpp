// Goodnight's sweep operator, a panel of columns at a time, so that the work is symmetric products. Those are
// written with Highway, because Eigen's vectors are fixed when it is compiled.
#include "assoc/large_inverse.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <utility>

#include "core/vector_tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "assoc/large_inverse.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metarnn::assoc::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> d;
constexpr size_t kLanes = hn::MaxLanes(d);
constexpr size_t kTileRows = 3 * kLanes;
constexpr size_t kTileColumns = 4;
using Tile = double[kTileColumns][kTileRows];

// Each column of the result is `height` rows of `a`, as [a's columns, height], padded with zeros.
Matrix in_strips(const Matrix& a, size_t height) {
  Matrix strips(height * a.columns(), (a.rows() + height - 1) / height);
  for (size_t strip = 0; strip < strips.columns(); ++strip) {
    const size_t rows = std::min(height, a.rows() - strip * height);
    for (size_t k = 0; k < a.columns(); ++k)
      std::copy_n(&a.column(k)[strip * height], rows, &strips(k * height, strip));
  }
  return strips;
}

void multiply_strips(const double* left, const double* right, size_t depth, Tile& tile) {
  hn::Vec<decltype(d)> sums[kTileColumns][3];
  UNROLLED for (auto& column : sums) column[0] = column[1] = column[2] = hn::Zero(d);
  for (size_t k = 0; k < depth; ++k, left += kTileRows, right += kTileColumns) {
    UNROLLED for (size_t j = 0; j < kTileColumns; ++j) {
      UNROLLED for (size_t v = 0; v < 3; ++v) {
        sums[j][v] = hn::MulAdd(hn::LoadU(d, left + v * kLanes), hn::Set(d, right[j]), sums[j][v]);
      }
    }
  }
  UNROLLED for (size_t j = 0; j < kTileColumns; ++j) {
    UNROLLED for (size_t v = 0; v < 3; ++v) hn::StoreU(sums[j][v], d, &tile[j][v * kLanes]);
  }
}

void subtract_strip(const Matrix& left, const Matrix& right, size_t strip, bool lower_only, Matrix& c) {
  const size_t first_column = strip * kTileColumns;
  const size_t columns = std::min(kTileColumns, c.columns() - first_column);
  for (size_t down = lower_only ? first_column / kTileRows : 0; down < left.columns(); ++down) {
    Tile tile;
    multiply_strips(left.column(down).data(), right.column(strip).data(), left.rows() / kTileRows, tile);
    const size_t rows = std::min(kTileRows, c.rows() - down * kTileRows);
    for (size_t j = 0; j < columns; ++j) {
      double* values = &c(down * kTileRows, first_column + j);
      size_t i = 0;
      for (; i + kLanes <= rows; i += kLanes)
        hn::StoreU(hn::Sub(hn::LoadU(d, values + i), hn::LoadU(d, &tile[j][i])), d, values + i);
      for (; i < rows; ++i) values[i] -= tile[j][i];
    }
  }
}

// c -= a b'. With `lower_only`, what lies above the diagonal may be left out.
void subtract_product(const Matrix& a, const Matrix& b, bool lower_only, Matrix& c) {
  const Matrix left = in_strips(a, kTileRows);
  const Matrix right = in_strips(b, kTileColumns);
  tbb::parallel_for(size_t{0}, right.columns(),
                    [&](size_t strip) { subtract_strip(left, right, strip, lower_only, c); });
}

}  // namespace
}  // namespace metarnn::assoc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metarnn::assoc {
namespace {

constexpr size_t kPanel = 64;

HWY_EXPORT(subtract_product);

// -a b'
Matrix negative_product(const Matrix& a, const Matrix& b) {
  Matrix result(a.rows(), b.rows());
  HWY_DYNAMIC_DISPATCH(subtract_product)(a, b, false, result);
  return result;
}

// With P the panel's diagonal block and U its columns, the lower triangle of `a` loses U inverse(P) U', and
// then U becomes U inverse(P) and P becomes -inverse(P). False unless P is positive definite.
bool sweep(Matrix& a, size_t first, size_t width) {
  const auto at = [&](size_t row, size_t k) -> double& {
    return a(std::max(row, first + k), std::min(row, first + k));
  };
  Matrix pivot(width, width);
  Matrix columns(a.rows(), width);
  for (size_t k = 0; k < width; ++k) {
    for (size_t row = 0; row < a.rows(); ++row) columns(row, k) = at(row, k);
    for (size_t i = 0; i < width; ++i) pivot(i, k) = std::exchange(columns(first + i, k), i == k ? -1 : 0);
  }
  // Going through a root of the inverse keeps the rounding errors as small as a Cholesky factor's.
  const std::optional<Matrix> root = inverse_root(std::move(pivot));
  if (!root) return false;
  const Matrix half = negative_product(columns, transposed(*root));
  HWY_DYNAMIC_DISPATCH(subtract_product)(half, half, true, a);
  const Matrix swept = negative_product(half, *root);
  for (size_t k = 0; k < width; ++k) {
    for (size_t row = 0; row < a.rows(); ++row) at(row, k) = swept(row, k);
  }
  return true;
}

}  // namespace

std::optional<Matrix> large_inverse(Matrix a) {
  if (a.rows() <= kPanel) return inverse(std::move(a));
  for (size_t first = 0; first < a.rows(); first += kPanel) {
    if (!sweep(a, first, std::min(kPanel, a.rows() - first))) return {};
  }
  for (size_t j = 0; j < a.rows(); ++j) {
    for (size_t i = j; i < a.rows(); ++i) a(j, i) = a(i, j) = -a(i, j);
  }
  return a;
}

}  // namespace metarnn::assoc
#endif
