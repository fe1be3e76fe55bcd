#include "assoc/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "assoc/working_model.h"
#include "core/text.h"

namespace metarnn::assoc {
namespace {

constexpr double kTolerance = 1e-6;
constexpr int kMostIterations = 500;
// Without random effects this is Newton's method, which needs ten or never arrives.
constexpr int kMostPlainIterations = 60;
// On the log or logit scale, in one iteration.
constexpr double kLongestMove = 3;
// Of the total variance.
constexpr double kLeastDispersion = 1e-6;
constexpr int kMostRetreats = 30;

double variance_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum / count;
}

double mean_diagonal(const Kinship& kinship, size_t people) {
  double sum = 0;
  for (const auto& [row, column, value] : kinship.entries) sum += row == column ? value : 0;
  return sum / static_cast<double>(people);
}

// The step that solves information x step = score, as far as `least` allows: a parameter that would step
// below its limit stops there, and the others are solved for again.
std::vector<double> bounded_step(const Matrix& information, std::span<const double> score,
                                 std::span<const double> least, std::vector<bool> held) {
  std::vector<double> step(score.size());
  for (size_t k = 0; k < step.size(); ++k) {
    if (!held[k] && (!(information(k, k) > 0) || (least[k] == 0 && score[k] <= 0))) {
      held[k] = true;
      step[k] = least[k];
    }
  }
  while (true) {
    Matrix system(step.size(), step.size());
    std::vector<double> target(step.size());
    for (size_t k = 0; k < step.size(); ++k) {
      target[k] = held[k] ? step[k] : score[k];
      for (size_t l = 0; l < step.size() && !held[k]; ++l) {
        if (held[l]) {
          target[k] -= information(k, l) * step[l];
        } else {
          system(k, l) = information(k, l);
        }
      }
      // The ridge lets two components that cannot be told apart share their sum.
      system(k, k) = held[k] ? 1 : information(k, k) * (1 + 1e-7);
    }
    const auto inverted = inverse(std::move(system));
    if (!inverted) throw NoConvergence("the model did not converge: its variances cannot be told apart");
    size_t worst = step.size();
    double worst_reach = 1;
    for (size_t k = 0; k < step.size(); ++k) {
      step[k] = dot(inverted->column(k), target);
      if (held[k] || step[k] >= least[k] || least[k] / step[k] >= worst_reach) continue;
      worst = k;
      worst_reach = least[k] / step[k];
    }
    if (worst == step.size()) return step;
    held[worst] = true;
    step[worst] = least[worst];
  }
}

class Fitter {
 public:
  // `parameters` are the dispersion and then the variances.
  Fitter(const Observations& observations, const Design& design, std::span<const Kinship> kinships,
         std::vector<double> predictor, std::vector<double> parameters)
      : observations_(observations),
        design_(design),
        gaussian_(observations.family == Family::gaussian),
        model_(observations, design, kinships),
        predictor_(std::move(predictor)),
        parameters_(std::move(parameters)),
        step_(parameters_.size()),
        units_{1} {
    for (const Kinship& kinship : kinships) units_.push_back(mean_diagonal(kinship, observations.people()));
  }

  MixedFit run(int most_iterations) {
    for (int iteration = 1; iteration <= most_iterations && set_model(); ++iteration) {
      const double moved = update_predictor();
      const double stepped = find_step();
      if (!std::isfinite(moved + stepped)) break;
      if (std::max(moved, stepped) < kTolerance) return result(iteration);
      add_scaled(parameters_, 1, step_);
    }
    throw NoConvergence(diagnosis());
  }

 private:
  // A kinship matrix with negative eigenvalues allows only so much variance.
  bool set_model() {
    for (int retreat = 0; retreat < kMostRetreats; ++retreat) {
      if (model_.set(predictor_, parameters_[0], std::span(parameters_).subspan(1))) return true;
      if (parameters_.size() == 1) break;
      indefinite_ = true;
      for (size_t k = 1; k < parameters_.size(); ++k) parameters_[k] /= 2;
    }
    return false;
  }

  double total_variance() const { return dot(parameters_, units_); }

  // Fits the working response, and returns how far that moved the linear predictor.
  double update_predictor() {
    std::vector<double> working(predictor_.size());
    for (size_t i = 0; i < working.size(); ++i) {
      const Response& at = model_.responses()[i];
      working[i] = predictor_[i] - observations_.offset[i] + at.residual / at.variance;
    }
    // A level that the intercept absorbs anyway would cost digits.
    const double level = gaussian_ ? working[0] : 0;
    for (double& value : working) value -= level;
    projected_ = model_.project(working);

    std::vector<double> coefficients(design_.columns.columns());
    coefficients[0] = level;
    for (size_t j = 0; j < coefficients.size(); ++j) {
      add_scaled(coefficients, dot(model_.fixed_part().column(j), working),
                 model_.coefficient_root().column(j));
    }
    std::vector<double> next = observations_.offset;
    for (size_t j = 0; j < coefficients.size(); ++j)
      add_scaled(next, coefficients[j], design_.columns.column(j));
    directions_.clear();
    for (size_t k = 0; k < parameters_.size(); ++k) {
      directions_.push_back(model_.derivative_times(k, projected_));
      if (k > 0) add_scaled(next, parameters_[k], directions_[k]);
    }
    last_coefficients_ = std::exchange(coefficients_, std::move(coefficients));

    double moved = 0;
    for (size_t i = 0; i < next.size(); ++i) {
      const double move = next[i] - predictor_[i];
      if (!std::isfinite(move)) return move;
      moved = std::max(moved, std::abs(move));
      predictor_[i] += gaussian_ ? move : std::clamp(move, -kLongestMove, kLongestMove);
    }
    return moved / std::sqrt(total_variance());
  }

  // Sets step_, and returns the relative size that it has before damping.
  double find_step() {
    const size_t count = parameters_.size();
    if (count == 1 && !gaussian_) return 0;
    std::vector<double> score = model_.traces();
    std::vector<double> least(count);
    Matrix information(count, count);
    for (size_t k = 0; k < count; ++k) {
      score[k] = dot(projected_, directions_[k]) - score[k];
      least[k] = -parameters_[k];
      const std::vector<double> projected = model_.project(directions_[k]);
      for (size_t l = 0; l < count; ++l) information(l, k) = dot(directions_[l], projected);
    }
    const double total = total_variance();
    least[0] = std::min(0.0, std::max(parameters_[0] / 10, kLeastDispersion * total) - parameters_[0]);
    std::vector<bool> held(count);
    held[0] = !gaussian_;
    const std::vector<double> step = bounded_step(information, score, least, held);

    // Average information can overshoot by as much as it corrects, and then never settles unless damped.
    double size = 0;
    double reversal = 0;
    double last_length = 0;
    for (size_t k = 0; k < count; ++k) {
      size = std::max(size, std::abs(step[k]) / (parameters_[k] + 0.01 * total / units_[k]));
      reversal -= step[k] * step_[k] * units_[k] * units_[k];
      last_length += step_[k] * step_[k] * units_[k] * units_[k];
    }
    const bool swinging = damping_ * reversal > 0.5 * last_length;
    damping_ = swinging ? damping_ / 2 : std::min(1.0, damping_ * 1.1);
    for (size_t k = 0; k < count; ++k)
      step_[k] = step[k] == least[k] && !swinging ? step[k] : damping_ * step[k];
    return size;
  }

  MixedFit result(int iterations) {
    MixedFit fit{parameters_[0], {parameters_.begin() + 1, parameters_.end()}, coefficients_};
    fit.coefficients[0] -= dot(coefficients_, design_.centres);
    Matrix root = transposed(model_.coefficient_root());
    for (size_t j = 1; j < root.columns(); ++j)
      add_scaled(root.column(0), -design_.centres[j], root.column(j));
    for (size_t j = 0; j < root.columns(); ++j) {
      fit.standard_errors.push_back(std::sqrt(dot(root.column(j), root.column(j))));
    }
    fit.linear_predictor = std::move(predictor_);
    fit.iterations = iterations;
    return fit;
  }

  std::string diagnosis() const {
    const std::string start = "the model did not converge";
    if (indefinite_) {
      return start +
             ": a kinship matrix is not positive semi-definite at the variance that the data asks for. " +
             "If small entries were set to zero, keep all the entries within each family";
    }
    size_t runaway = 0;
    double fastest = 0;
    for (size_t j = 1; j < last_coefficients_.size() && parameters_.size() == 1 && !gaussian_; ++j) {
      const auto [low, high] = std::ranges::minmax(design_.columns.column(j));
      const double speed = std::abs(coefficients_[j] - last_coefficients_[j]) * (high - low);
      if (speed > fastest) std::tie(runaway, fastest) = std::pair(j, speed);
    }
    if (runaway == 0)
      return start + ". Check the outcome for outliers, or fit fewer covariates or kinship matrices";
    return fmt::format(
        "{}: the effect of {} has no finite estimate, as when a category has no cases or no controls. Merge "
        "that category with another, or leave out the covariate",
        start, quote(observations_.covariates[runaway - 1].name));
  }

  const Observations& observations_;
  const Design& design_;
  bool gaussian_;
  WorkingModel model_;
  std::vector<double> predictor_;
  std::vector<double> parameters_;
  std::vector<double> step_;
  std::vector<double> units_;  // the variance that one unit of each parameter adds to an observation
  std::vector<double> coefficients_;
  std::vector<double> last_coefficients_;
  std::vector<double> projected_;                // P times the working response
  std::vector<std::vector<double>> directions_;  // each derivative of Sigma times that
  double damping_ = 1;
  bool indefinite_ = false;
};

MixedFit fit_without_kinship(const Observations& observations, const Design& design) {
  std::vector<double> predictor = observations.outcome.values;
  for (double& y : predictor) {
    if (observations.family == Family::binomial) y = y > 0 ? 1 : -1;
    if (observations.family == Family::poisson) y = std::log(y + 0.1);
  }
  const double dispersion = observations.family == Family::gaussian ? variance_of(predictor) : 1;
  return Fitter(observations, design, {}, std::move(predictor), {dispersion}).run(kMostPlainIterations);
}

}  // namespace

MixedFit fit_mixed_model(const Observations& observations, std::span<const Kinship> kinships,
                         const MixedFit* start) {
  const Design design(observations);
  // This also finds an effect with no finite estimate, and far more cheaply than the mixed model would.
  MixedFit plain = fit_without_kinship(observations, design);
  if (kinships.empty()) return plain;

  const auto shares = static_cast<double>(kinships.size() + 1);
  const bool gaussian = observations.family == Family::gaussian;
  std::vector<double> parameters{gaussian ? plain.dispersion / shares : 1};
  for (const Kinship& kinship : kinships) {
    parameters.push_back((gaussian ? plain.dispersion : 0.5) / shares /
                         mean_diagonal(kinship, observations.people()));
  }
  if (start != nullptr) {
    parameters[0] = start->dispersion;
    std::ranges::copy(start->variances, parameters.begin() + 1);
    plain.linear_predictor = start->linear_predictor;
  }
  return Fitter(observations, design, kinships, std::move(plain.linear_predictor), std::move(parameters))
      .run(kMostIterations);
}

}  // namespace metarnn::assoc
