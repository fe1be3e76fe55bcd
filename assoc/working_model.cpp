#include "assoc/working_model.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace metarnn::assoc {
namespace {

// Keeps weights and their inverses finite.
constexpr double kLargestPredictor = 200;

}  // namespace

Response response(Family family, double outcome, double linear_predictor) {
  if (family == Family::gaussian) return {linear_predictor, 1, outcome - linear_predictor};
  const double rate = std::exp(std::clamp(linear_predictor, -kLargestPredictor, kLargestPredictor));
  if (family == Family::poisson) return {rate, rate, outcome - rate};
  const double control = 1 / (1 + rate);
  const double mean = rate * control;
  return {mean, mean * control, outcome > 0 ? control : -mean};
}

Design::Design(const Observations& observations)
    : columns(observations.size(), observations.covariates.size() + 1), centres(columns.columns()) {
  std::ranges::fill(columns.column(0), 1);
  for (size_t j = 1; j < columns.columns(); ++j) {
    const std::vector<double>& values = observations.covariates[j - 1].values;
    centres[j] = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    for (size_t i = 0; i < values.size(); ++i) columns(i, j) = values[i] - centres[j];
  }
}

WorkingModel::WorkingModel(const Observations& observations, const Design& design,
                           std::span<const Kinship> kinships)
    : observations_(&observations),
      design_(&design),
      kinships_(kinships),
      covariance_(observations.people(), kinships),
      responses_(observations.size()) {}

bool WorkingModel::set(std::span<const double> linear_predictor, double dispersion,
                       std::span<const double> variances) {
  dispersion_ = dispersion;
  person_weights_.assign(observations_->people(), 0);
  for (size_t i = 0; i < responses_.size(); ++i) {
    responses_[i] = response(observations_->family, observations_->outcome.values[i], linear_predictor[i]);
    person_weights_[observations_->person[i]] += responses_[i].variance;
  }
  std::vector<double> diagonal = person_weights_;
  for (double& value : diagonal) value = dispersion / value;
  if (!covariance_.factor(diagonal, variances)) return false;

  Matrix solved = design_->columns;
  for (size_t j = 0; j < solved.columns(); ++j) solve(solved.column(j));
  auto root = inverse_root(cross_product(design_->columns, solved));
  if (!root) return false;
  coefficient_root_ = std::move(*root);
  fixed_part_ = product(solved, coefficient_root_);
  return true;
}

// Each person's weighted mean goes through the covariance of people, and departures from it through R alone.
void WorkingModel::solve(std::span<double> v) const {
  const std::vector<uint32_t>& person = observations_->person;
  const auto share = [&](size_t i) { return responses_[i].variance / person_weights_[person[i]]; };
  std::vector<double> means(person_weights_.size());
  for (size_t i = 0; i < v.size(); ++i) means[person[i]] += share(i) * v[i];
  std::vector<double> solved = means;
  covariance_.solve(solved);
  for (size_t i = 0; i < v.size(); ++i) {
    v[i] = (v[i] - means[person[i]]) * responses_[i].variance / dispersion_ + share(i) * solved[person[i]];
  }
}

std::vector<double> WorkingModel::project(std::span<const double> v) const {
  std::vector<double> result(v.begin(), v.end());
  solve(result);
  for (size_t j = 0; j < fixed_part_.columns(); ++j) {
    add_scaled(result, -dot(fixed_part_.column(j), v), fixed_part_.column(j));
  }
  return result;
}

std::vector<double> WorkingModel::sum_by_person(std::span<const double> v) const {
  std::vector<double> sums(observations_->people());
  for (size_t i = 0; i < v.size(); ++i) sums[observations_->person[i]] += v[i];
  return sums;
}

std::vector<double> WorkingModel::derivative_times(size_t parameter, std::span<const double> v) const {
  std::vector<double> result(v.size());
  if (parameter == 0) {
    for (size_t i = 0; i < v.size(); ++i) result[i] = v[i] / responses_[i].variance;
  } else {
    const std::vector<double> by_person = multiply(kinships_[parameter - 1], sum_by_person(v));
    for (size_t i = 0; i < v.size(); ++i) result[i] = by_person[observations_->person[i]];
  }
  return result;
}

std::vector<double> WorkingModel::traces() {
  const Covariance::Traces of_people = covariance_.traces();
  std::vector<double> result{static_cast<double>(responses_.size() - person_weights_.size()) / dispersion_};
  for (size_t person = 0; person < person_weights_.size(); ++person) {
    result[0] += of_people.inverse_diagonal[person] / person_weights_[person];
  }
  result.insert(result.end(), of_people.kinships.begin(), of_people.kinships.end());
  for (size_t parameter = 0; parameter < result.size(); ++parameter) {
    for (size_t j = 0; j < fixed_part_.columns(); ++j) {
      result[parameter] -= dot(fixed_part_.column(j), derivative_times(parameter, fixed_part_.column(j)));
    }
  }
  return result;
}

}  // namespace metarnn::assoc
