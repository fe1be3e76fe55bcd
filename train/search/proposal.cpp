#include "train/search/proposal.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/random.h"
#include "train/search/gaussian_process.h"

namespace metarnn {
namespace {

constexpr size_t kRandomDraws = 400;
constexpr size_t kClimbSteps = 150;

// Point `index` of `count`, which between them visit each of `count` slices of every dimension once.
CubePoint hypercube_point(size_t dimensions, size_t index, size_t count, uint64_t seed) {
  Random random(seed);
  CubePoint point(dimensions);
  for (double& coordinate : point) {
    std::vector<double> slices(count);
    for (size_t i = 0; i < count; ++i) slices[i] = static_cast<double>(i) + random.uniform();
    random.shuffle(slices);
    coordinate = slices[index] / static_cast<double>(count);
  }
  return point;
}

// Losses have a long upper tail, which would swamp the small differences among good trials. They are modelled
// on a log scale above the least, and standardised. A diverged trial counts as the worst of the others.
std::vector<double> modelled_losses(std::span<const Trial> trials) {
  std::vector<double> sorted;
  for (const Trial& trial : trials) {
    if (std::isfinite(trial.loss())) sorted.push_back(trial.loss());
  }
  std::ranges::sort(sorted);
  const double least = sorted.front();
  const double scale = std::max({sorted[sorted.size() / 2] - least, 1e-3 * (sorted.back() - least), 1e-12});
  std::vector<double> values;
  for (const Trial& trial : trials) {
    values.push_back(std::log1p((std::min(trial.loss(), sorted.back()) - least) / scale));
  }
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  for (double& value : values) value -= mean;
  const double deviation =
      std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / count);
  for (double& value : values) value /= std::max(deviation, 1e-12);
  return values;
}

// Expected improvement over the space. Without a successful trial to learn from, it is flat.
class Acquisition {
 public:
  Acquisition(const SearchSpace& space, std::span<const Trial> known, std::span<const Candidate> pending)
      : space_(space) {
    if (best_trial(known) == nullptr) return;
    std::vector<CubePoint> points;
    for (const Trial& trial : known) points.push_back(to_unit_cube(space, trial.candidate));
    const std::vector<double> values = modelled_losses(known);
    process_.emplace(fit_kernel(points, values));
    for (size_t i = 0; i < points.size(); ++i) process_->observe(points[i], values[i]);
    best_ = std::ranges::min(values);
    // Believing that pending trials turn out as predicted sends this one elsewhere.
    for (const Candidate& candidate : pending) {
      const CubePoint point = to_unit_cube(space, candidate);
      const double believed = process_->predict(point).mean;
      process_->observe(point, believed);
      best_ = std::min(best_, believed);
    }
  }

  double operator()(const Candidate& candidate) const {
    if (!process_) return 0;
    return std::max(0.0, expected_improvement(process_->predict(to_unit_cube(space_, candidate)), best_));
  }

 private:
  const SearchSpace& space_;
  std::optional<GaussianProcess> process_;
  double best_ = 0;
};

struct Contender {
  CubePoint point;
  double worth = -1;  // below zero if it has been tried
};

}  // namespace

std::optional<Candidate> propose(const SearchSpace& space, std::span<const Trial> known,
                                 std::span<const Candidate> pending, uint64_t seed) {
  std::set<Candidate> tried(pending.begin(), pending.end());
  for (const Trial& trial : known) tried.insert(trial.candidate);
  const size_t index = known.size() + pending.size();
  const size_t opening = std::clamp<size_t>(space.size() + 2, 5, 10);
  if (index < opening) {
    Candidate candidate = from_unit_cube(space, hypercube_point(space.size(), index, opening, seed));
    if (!tried.contains(candidate)) return candidate;
  }

  const Acquisition acquisition(space, known, pending);
  Random random(seed, index + 1);
  const auto consider = [&](Contender& leader, CubePoint point) {
    const Candidate candidate = from_unit_cube(space, point);
    const double worth = tried.contains(candidate) ? -1 : acquisition(candidate);
    if (worth > leader.worth) leader = {std::move(point), worth};
  };
  // A random walk uphill, in some of the dimensions at a time, with ever shorter steps.
  const auto climb = [&](Contender leader) {
    for (size_t step = 0; step < kClimbSteps; ++step) {
      const double reach = 0.3 * std::pow(0.02, static_cast<double>(step) / kClimbSteps);
      CubePoint point = leader.point;
      const size_t moved = random.below(point.size());
      for (size_t d = 0; d < point.size(); ++d) {
        if (d == moved || random.chance(0.3))
          point[d] = std::clamp(point[d] + reach * random.normal(), 0.0, 1.0);
      }
      consider(leader, std::move(point));
    }
    return leader;
  };

  Contender winner;
  for (size_t draw = 0; draw < kRandomDraws; ++draw) {
    CubePoint point(space.size());
    for (double& coordinate : point) coordinate = random.uniform();
    consider(winner, std::move(point));
  }
  if (winner.worth < 0) return {};
  winner = climb(winner);
  if (const Trial* best = best_trial(known)) {
    Contender nearby = climb({to_unit_cube(space, best->candidate)});
    if (nearby.worth > winner.worth) winner = std::move(nearby);
  }
  return from_unit_cube(space, winner.point);
}

}  // namespace metarnn
