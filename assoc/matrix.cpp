#include "assoc/matrix.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace metarnn::assoc {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
// The one type that all factorisations work on, so that each is instantiated once.
using View = Eigen::Ref<MatrixXd>;

Eigen::Map<MatrixXd> view(Matrix& a) {
  return {a.values().data(), static_cast<Index>(a.rows()), static_cast<Index>(a.columns())};
}

Eigen::Map<const MatrixXd> view(const Matrix& a) {
  return {a.values().data(), static_cast<Index>(a.rows()), static_cast<Index>(a.columns())};
}

Eigen::Map<const VectorXd> view(std::span<const double> a) {
  return {a.data(), static_cast<Index>(a.size())};
}

bool cholesky_in_place(View a) {
  return Eigen::internal::llt_inplace<double, Eigen::Lower>::blocked(a) < 0 &&
         std::isfinite(a.diagonal().sum());
}

// NOLINTBEGIN(performance-unnecessary-value-param): Eigen writes through a view that it takes as const
void solve_lower(const View& lower, View x) {
  lower.triangularView<Eigen::Lower>().solveInPlace(x);
}

void solve_transposed(const View& lower, View x) {
  lower.transpose().triangularView<Eigen::Upper>().solveInPlace(x);
}
// NOLINTEND(performance-unnecessary-value-param)

Matrix identity(size_t size) {
  Matrix result(size, size);
  for (size_t i = 0; i < size; ++i) result(i, i) = 1;
  return result;
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
  return view(a).dot(view(b));
}

void add_scaled(std::span<double> target, double factor, std::span<const double> source) {
  Eigen::Map<VectorXd>(target.data(), static_cast<Index>(target.size())) += factor * view(source);
}

Matrix transposed(const Matrix& a) {
  Matrix result(a.columns(), a.rows());
  for (size_t j = 0; j < a.columns(); ++j) {
    for (size_t i = 0; i < a.rows(); ++i) result(j, i) = a(i, j);
  }
  return result;
}

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result(a.rows(), b.columns());
  view(result).noalias() += view(a) * view(b);
  return result;
}

Matrix cross_product(const Matrix& a, const Matrix& b) {
  return product(transposed(a), b);
}

std::optional<Matrix> inverse(Matrix a) {
  auto lower = view(a);
  if (!cholesky_in_place(lower)) return {};
  Matrix result = identity(a.rows());
  auto solved = view(result);
  solve_lower(lower, solved);
  solve_transposed(lower, solved);
  return result;
}

std::optional<Matrix> inverse_root(Matrix a) {
  auto lower = view(a);
  if (!cholesky_in_place(lower)) return {};
  Matrix result = identity(a.rows());
  auto root = view(result);
  solve_transposed(lower, root);
  return result;
}

Tridiagonal tridiagonalize_from_ones(Matrix a) {
  // Bordering the matrix with a column of ones makes the first Householder step turn the basis as wanted.
  const auto size = static_cast<Index>(a.rows());
  MatrixXd bordered = MatrixXd::Ones(size + 1, size + 1);
  bordered.bottomRightCorner(size, size) = view(a);
  a = {};
  VectorXd reflections(size);
  Eigen::internal::tridiagonalization_inplace(bordered, reflections);
  Tridiagonal result;
  for (Index i = 1; i <= size; ++i) result.diagonal.push_back(bordered(i, i));
  for (Index i = 1; i < size; ++i) result.beside.push_back(bordered(i + 1, i));
  return result;
}

Spectrum spectrum(const Tridiagonal& a, bool with_first_components) {
  // The solver's test for a negligible entry assumes that the largest is about 1.
  const double scale = std::max(*std::max_element(a.diagonal.begin(), a.diagonal.end()), 1e-300);
  Eigen::SelfAdjointEigenSolver<MatrixXd> solver;
  solver.computeFromTridiagonal(view(a.diagonal) / scale, view(a.beside) / scale,
                                with_first_components ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) fail("the eigenvalues of a set's covariance did not converge");
  Spectrum result;
  for (Index i = 0; i < solver.eigenvalues().size(); ++i) {
    result.eigenvalues.push_back(scale * solver.eigenvalues()(i));
    if (with_first_components) result.first_components.push_back(solver.eigenvectors()(0, i));
  }
  return result;
}

}  // namespace metarnn::assoc
