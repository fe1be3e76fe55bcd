// Newton's method with conjugate gradients. The fits that each leave out one fold, and the fit to all rows,
// differ only in the rows' weights. So they run in step, as the lanes of one vector, and share each pass over
// the matrix.
#include "phenotype/logistic.h"

#include <Eigen/Core>
#include <algorithm>
#include <limits>
#include <unordered_map>

#include "core/error.h"

namespace metarnn::phenotype {
namespace {

constexpr int kLanes = kInnerFolds + 1;
constexpr int kAllRows = kInnerFolds;  // the lane that leaves out nothing

using Lanes = Eigen::Array<double, kLanes, 1>;
using Table = Eigen::Array<double, kLanes, Eigen::Dynamic>;  // a column for each row, or for each coefficient

// On the gradient's length, in units of the curvature: enough to compare penalties, and for the final fit.
constexpr double kRoughTolerance = 0.1;
constexpr double kFinalTolerance = 1e-5;
// Conjugate gradients stop when the residual has shrunk by this much.
constexpr double kForcing = 0.1;
constexpr int kMostSteps = 500;
constexpr int kMostHalvings = 40;
constexpr double kTiny = 1e-100;

Lanes dot(const Table& a, const Table& b) {
  Lanes sum = Lanes::Zero();
  for (Eigen::Index i = 0; i < a.cols(); ++i) sum += a.col(i) * b.col(i);
  return sum;
}

// Rows are signed, -1 for a negative label, so that a margin's loss is log(1 + exp(-margin)).
Table losses(const Table& margins) {
  return (-margins).max(0) + (1 + (-margins.abs()).exp()).log();
}

// A feature that most rows have, as where the reference genome is the odd one out, is fitted as itself
// less 1. Only the intercept changes, and the matrix is sparser and better conditioned.
std::vector<uint32_t> majority_features(const TrainingSet& set) {
  std::vector<size_t> counts(set.features);
  for (const FeatureRow& row : set.rows) {
    for (const auto& [feature, value] : row) counts[feature] += value == 1 ? 1 : 0;
  }
  std::vector<uint32_t> features = all_samples(set.features);
  std::erase_if(features, [&](uint32_t feature) { return 2 * counts[feature] <= set.rows.size(); });
  return features;
}

class Solver {
 public:
  Solver(const TrainingSet& set, size_t trait)
      : set_(set), trait_(trait), intercept_(set.features), shifted_(majority_features(set)) {
    // Clones are common, and equal rows with equal labels are kept once.
    std::unordered_map<std::string, uint32_t> distinct;
    for (uint32_t row = 0; row < set.rows.size(); ++row) {
      if (set.labels[row][trait] == TraitLabel::unknown) continue;
      const FeatureRow entries = signed_row(row);
      const std::string bytes(reinterpret_cast<const char*>(entries.data()), std::span(entries).size_bytes());
      const auto [place, is_new] = distinct.try_emplace(bytes, ends_.size());
      places_.emplace_back(row, place->second);
      if (!is_new) continue;
      entries_.insert(entries_.end(), entries.begin(), entries.end());
      ends_.push_back(entries_.size());
    }
    used_ = held_out_ = Table::Zero(kLanes, std::ssize(ends_));
    for (const auto& [row, place] : places_) {
      used_.col(place) += 1;
      held_out_(set.fold[row], place) += 1;
    }
    used_ -= held_out_;
    weights_ = Table::Zero(kLanes, intercept_ + 1);
  }

  const Table& weights() const { return weights_; }
  void start_from(const Table& weights) { weights_ = weights; }
  double held_out_loss() const { return (held_out_ * losses(margins_)).sum(); }

  void solve(double c, double tolerance) {
    penalty_ = Table::Constant(kLanes, intercept_ + 1, 1 / c);
    penalty_.col(intercept_) = 0;
    margins_ = product(weights_);
    Lanes value = objective(weights_, margins_);
    for (int step = 0; step < kMostSteps; ++step) {
      const Table wrong = (1 + margins_.min(700).exp()).inverse();
      const Table curvature = used_ * wrong * (1 - wrong);
      Table gradient = penalty_ * weights_;
      Table diagonal = penalty_ + kTiny;
      for_each_row([&](size_t row, std::span<const FeatureValue> entries) {
        const Lanes slope = used_.col(row) * wrong.col(row);
        for (const auto& [feature, x] : entries) {
          gradient.col(feature) -= slope * double{x};
          diagonal.col(feature) += curvature.col(row) * double{x * x};
        }
      });
      const Table scale = diagonal.inverse();
      if ((dot(gradient, gradient * scale) <= tolerance * tolerance).all()) return;
      value = advance(newton_direction(gradient, curvature, scale, tolerance), gradient, value);
    }
    fail("logistic regression did not converge at C = {}. Try smaller values of logistic.C", c);
  }

  LogisticFit result(double c) const {
    LogisticFit fit{c, {}, weights_(kAllRows, intercept_), std::vector<double>(set_.rows.size())};
    for (uint32_t feature = 0; feature < intercept_; ++feature)
      fit.coefficients.push_back(weights_(kAllRows, feature));
    for (const uint32_t feature : shifted_) fit.intercept -= fit.coefficients[feature];
    for (const auto& [row, place] : places_)
      fit.held_out_logits[row] = sign(row) * margins_(set_.fold[row], place);
    return fit;
  }

 private:
  float sign(uint32_t row) const { return set_.labels[row][trait_] == TraitLabel::positive ? 1 : -1; }

  FeatureRow signed_row(uint32_t row) const {
    FeatureRow entries = set_.rows[row];
    const auto present = std::ssize(entries);
    for (const uint32_t feature : shifted_) {
      const auto last = entries.begin() + present;
      const auto found = std::ranges::lower_bound(entries.begin(), last, feature, {}, &FeatureValue::feature);
      if (found != last && found->feature == feature) {
        found->value -= 1;
      } else {
        entries.push_back({feature, -1});
      }
    }
    std::erase_if(entries, [](const FeatureValue& entry) { return entry.value == 0; });
    entries.push_back({intercept_, 1});
    for (FeatureValue& entry : entries) entry.value *= sign(row);
    return entries;
  }

  template <typename Visit>
  void for_each_row(const Visit& visit) const {
    for (size_t row = 0, first = 0; row < ends_.size(); first = ends_[row++]) {
      visit(row, std::span(entries_).subspan(first, ends_[row] - first));
    }
  }

  static Lanes row_product(std::span<const FeatureValue> entries, const Table& vector) {
    Lanes sum = Lanes::Zero();
    for (const auto& [feature, x] : entries) sum += vector.col(feature) * double{x};
    return sum;
  }

  Table product(const Table& vector) const {
    Table result(kLanes, used_.cols());
    for_each_row([&](size_t row, auto entries) { result.col(row) = row_product(entries, vector); });
    return result;
  }

  Lanes objective(const Table& weights, const Table& margins) const {
    return dot(penalty_ * weights, weights) / 2 + dot(used_, losses(margins));
  }

  // `scale` is the preconditioner: the inverse of the Hessian's diagonal.
  Table newton_direction(const Table& gradient, const Table& curvature, const Table& scale,
                         double tolerance) const {
    Table direction = Table::Zero(kLanes, gradient.cols());
    Table residual = -gradient;
    Table search = residual * scale;
    Lanes size = dot(residual, search);
    const Lanes enough = (size * (kForcing * kForcing)).max(tolerance * tolerance / 4);
    for (Eigen::Index i = 0; i < 2 * gradient.cols() && (size > enough).any(); ++i) {
      Table bent = penalty_ * search;
      for_each_row([&](size_t row, std::span<const FeatureValue> entries) {
        const Lanes along = curvature.col(row) * row_product(entries, search);
        for (const auto& [feature, x] : entries) bent.col(feature) += along * double{x};
      });
      const Lanes length = (size > enough).select(size / (dot(search, bent) + kTiny), 0);
      direction += search.colwise() * length;
      residual -= bent.colwise() * length;
      const Lanes next = dot(residual, residual * scale);
      const Lanes kept = (next > enough).select(next / (size + kTiny), 0);
      search = residual * scale + search.colwise() * kept;
      size = next;
    }
    return direction;
  }

  // Halves each lane's step until its objective falls, to within rounding. Returns the new values.
  Lanes advance(const Table& direction, const Table& gradient, const Lanes& value) {
    const Table change = product(direction);
    const Lanes slope = dot(gradient, direction);
    Lanes length = Lanes::Ones();
    for (int halvings = 0;; ++halvings) {
      Table weights = weights_ + direction.colwise() * length;
      Table margins = margins_ + change.colwise() * length;
      Lanes next = objective(weights, margins);
      const Lanes bound = value + 1e-4 * length * slope + 1e-12 * (value + 1);
      if ((next <= bound).all() || halvings == kMostHalvings) {
        weights_ = std::move(weights);
        margins_ = std::move(margins);
        return next;
      }
      length = (next <= bound).select(length, length / 2);
    }
  }

  const TrainingSet& set_;
  size_t trait_;
  uint32_t intercept_;  // its place, after the coefficients
  std::vector<uint32_t> shifted_;
  std::vector<std::pair<uint32_t, uint32_t>> places_;  // each labelled row of the set, and its row here
  std::vector<FeatureValue> entries_;
  std::vector<size_t> ends_;
  // How many of a row's copies each lane is fitted to, and how many it leaves out.
  Table used_;
  Table held_out_;
  Table penalty_;
  Table weights_;
  Table margins_;
};

}  // namespace

LogisticFit fit_logistic(const TrainingSet& set, size_t trait, std::span<const double> c_values) {
  Solver solver(set, trait);
  double best_c = c_values.front();
  double least_loss = std::numeric_limits<double>::infinity();
  Table best = solver.weights();
  for (const double c : c_values) {
    solver.solve(c, kRoughTolerance);
    const double loss = solver.held_out_loss();
    // Under very heavy penalties the losses differ by less than the fits' error, which must not end the
    // climb.
    if (loss > least_loss + kRoughTolerance) break;
    if (loss >= least_loss) continue;
    best_c = c;
    least_loss = loss;
    best = solver.weights();
  }
  solver.start_from(best);
  solver.solve(best_c, kFinalTolerance);
  return solver.result(best_c);
}

}  // namespace metarnn::phenotype
