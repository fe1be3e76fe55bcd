// Dense matrices and their factorisations. Eigen is behind this, in one file, because it is slow to compile.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace metarnn::assoc {

// Column-major, and zero at first.
class Matrix {
 public:
  Matrix() = default;
  Matrix(size_t rows, size_t columns) : rows_(rows), columns_(columns), values_(rows * columns) {}

  size_t rows() const { return rows_; }
  size_t columns() const { return columns_; }
  double& operator()(size_t row, size_t column) { return values_[column * rows_ + row]; }
  double operator()(size_t row, size_t column) const { return values_[column * rows_ + row]; }
  std::span<double> column(size_t index) { return {values_.data() + index * rows_, rows_}; }
  std::span<const double> column(size_t index) const { return {values_.data() + index * rows_, rows_}; }
  std::span<double> values() { return values_; }
  std::span<const double> values() const { return values_; }

 private:
  size_t rows_ = 0;
  size_t columns_ = 0;
  std::vector<double> values_;
};

double dot(std::span<const double> a, std::span<const double> b);
// target += factor * source
void add_scaled(std::span<double> target, double factor, std::span<const double> source);
Matrix transposed(const Matrix& a);
// a b
Matrix product(const Matrix& a, const Matrix& b);
// a' b
Matrix cross_product(const Matrix& a, const Matrix& b);

// These two read the lower triangle of a symmetric matrix, and give nothing unless it is positive definite.
std::optional<Matrix> inverse(Matrix a);
// R such that R R' is the inverse.
std::optional<Matrix> inverse_root(Matrix a);

struct Tridiagonal {
  std::vector<double> diagonal;
  std::vector<double> beside;  // one shorter
};

// A symmetric matrix in an orthonormal basis that makes it tridiagonal and starts with the direction of
// (1, ..., 1).
Tridiagonal tridiagonalize_from_ones(Matrix a);

struct Spectrum {
  std::vector<double> eigenvalues;
  std::vector<double> first_components;  // of the eigenvectors, if asked for; they cost far more
};

Spectrum spectrum(const Tridiagonal& a, bool with_first_components);

}  // namespace metarnn::assoc
