#include "train/search/search.h"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <numbers>
#include <set>

#include "core/random.h"
#include "tests/support/files.h"
#include "train/search/trial_log.h"

namespace metarnn::test {
namespace {

using std::numbers::pi;
using testing::HasSubstr;

struct TestFunction {
  std::string name;
  SearchSpace space;
  double (*value)(const Candidate&);
  double minimum;
};

double branin(const Candidate& x) {
  return std::pow(x[1] - 5.1 / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6, 2) +
         10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
}

double six_hump_camel(const Candidate& v) {
  const double x = v[0];
  const double y = v[1];
  return (4 - 2.1 * x * x + std::pow(x, 4) / 3) * x * x + x * y + (4 * y * y - 4) * y * y;
}

double hartmann6(const Candidate& x) {
  using Rows = std::array<std::array<double, 6>, 4>;
  constexpr std::array kDepths{1.0, 1.2, 3.0, 3.2};
  constexpr Rows kWidths{{{10, 3, 17, 3.5, 1.7, 8},
                          {0.05, 10, 17, 0.1, 8, 14},
                          {3, 3.5, 1.7, 10, 17, 8},
                          {17, 8, 0.05, 10, 0.1, 14}}};
  constexpr Rows kCenters{{{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
                           {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
                           {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
                           {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}}};
  double value = 0;
  for (size_t well = 0; well < 4; ++well) {
    double distance = 0;
    for (size_t d = 0; d < 6; ++d) distance += kWidths[well][d] * std::pow(x[d] - kCenters[well][d], 2);
    value -= kDepths[well] * std::exp(-distance);
  }
  return value;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

TEST(Search, BeatsRandomSearchOnStandardFunctions) {
  constexpr size_t kTrials = 30;
  constexpr uint64_t kSeeds = 20;
  for (const TestFunction& function :
       {TestFunction{"Branin", {{"x", -5, 10}, {"y", 0, 15}}, branin, 0.397887},
        TestFunction{"six-hump camel", {{"x", -3, 3}, {"y", -2, 2}}, six_hump_camel, -1.031628},
        TestFunction{"Hartmann 6", SearchSpace(6), hartmann6, -3.322368}}) {
    std::vector<double> bayesian;
    std::vector<double> at_random;
    int wins = 0;
    for (uint64_t seed = 1; seed <= kSeeds; ++seed) {
      const auto trials = run_search(
          {.space = function.space, .trials = kTrials, .seed = seed},
          {[&](const Candidate& x, const SearchTask::Report& report) { report(function.value(x)); }});
      bayesian.push_back(best_trial(trials)->loss() - function.minimum);
      Random random(seed, 1000);
      double& least = at_random.emplace_back(1e9);
      for (size_t trial = 0; trial < kTrials; ++trial) {
        Candidate x;
        for (const Hyperparameter& h : function.space) x.push_back(random.uniform(h.low, h.high));
        least = std::min(least, function.value(x) - function.minimum);
      }
      wins += bayesian.back() < least ? 1 : 0;
    }
    fmt::print("{}: median regret {:.4f}, and {:.4f} at random; better on {} of {} seeds\n", function.name,
               median(bayesian), median(at_random), wins, kSeeds);
    EXPECT_GE(wins, 15) << function.name;  // p = 0.02 in a sign test
  }
}

// Curves that level off at the candidate's Branin value. Those with x above 8 diverge.
class Curves : public testing::Test {
 protected:
  std::vector<Trial> search(TrialLog* log = nullptr, int runs_before_crash = 1000) {
    runs_ = 0;
    const auto run = [&](const Candidate& x, const SearchTask::Report& report) {
      if (runs_++ >= runs_before_crash) throw std::runtime_error("killed");
      for (int epoch = 1; epoch <= 20; ++epoch) {
        if (!report(x[0] > 8 && epoch == 2 ? std::nan("") : branin(x) + 1.0 / epoch)) break;
      }
    };
    return run_search(plan_, {run}, log);
  }

  static std::vector<std::vector<double>> outcomes(const std::vector<Trial>& trials) {
    std::vector<std::vector<double>> result;
    for (const Trial& trial : trials) {
      result.insert(result.end(), {trial.candidate, trial.losses, {static_cast<double>(trial.end)}});
    }
    return result;
  }

  SearchPlan plan_{.space = {{"x", -5, 10}, {"y", 0, 15}}, .trials = 20, .first = Candidate{9, 3}};
  std::atomic<int> runs_ = 0;
  Scratch folder_;
};

TEST_F(Curves, TriesTheGivenGuessFirst) {
  EXPECT_EQ(search().front().candidate, (Candidate{9, 3}));
}

TEST_F(Curves, SurvivesDivergenceAndStopsOnlyTrialsThatCouldNotWin) {
  const std::vector<Trial> trials = search();
  ASSERT_EQ(trials.size(), 20U);
  EXPECT_EQ(trials.front().end, TrialEnd::diverged);
  EXPECT_GE(std::ranges::count(trials, TrialEnd::stopped, &Trial::end), 2);
  const Trial& best = *best_trial(trials);
  EXPECT_EQ(best.end, TrialEnd::finished);
  for (const Trial& trial : trials) {
    if (trial.end != TrialEnd::stopped) continue;
    EXPECT_LT(trial.losses.size(), 20U);
    EXPECT_GT(branin(trial.candidate), branin(best.candidate));
  }
}

TEST_F(Curves, GivesTheSameTrialsOnAnyNumberOfThreads) {
  const tbb::global_control allowed(tbb::global_control::max_allowed_parallelism, 6);
  const auto on_threads = [&](int threads) {
    return tbb::task_arena(threads).execute([&] { return search(); });
  };
  EXPECT_EQ(outcomes(on_threads(1)), outcomes(on_threads(6)));
}

TEST_F(Curves, ResumesWithoutLosingOrRepeatingATrial) {
  const auto uninterrupted = outcomes(search());
  TrialLog first(folder_ / "trials.tsv", plan_.space);
  EXPECT_THROW(search(&first, 11), std::runtime_error);
  TrialLog second(folder_ / "trials.tsv", plan_.space);
  EXPECT_EQ(outcomes(search(&second)), uninterrupted);
  EXPECT_EQ(runs_, 9);
}

TEST_F(Curves, RefusesALogWithACandidateOutsideTheSpace) {
  const std::string path = folder_.write(
      "trials.tsv", "trial\tend\tseconds\tscoring_cost\tx\ty\tlosses\n1\tfinished\t1\t0\t11\t3\t0.5|0.4\n");
  EXPECT_THAT(input_error([&] { TrialLog(path, plan_.space); }), HasSubstr("line 2: x is '11'"));
}

TEST(Search, EndsWhenEveryDistinctCandidateHasBeenTried) {
  const SearchSpace space{{"layers", 1, 2, 1}, {"second_width", 16, 48, 16, false, {{0, 2}}}};
  const auto trials =
      run_search({.space = space, .trials = 10},
                 {[](const Candidate& x, const SearchTask::Report& report) { report(x[1]); }});
  std::multiset<Candidate> tried;
  for (const Trial& trial : trials) tried.insert(trial.candidate);
  EXPECT_EQ(tried, (std::multiset<Candidate>{{1, 16}, {2, 16}, {2, 32}, {2, 48}}));
}

TEST(Search, SparesASlowTrialThatIsStillGaining) {
  const std::vector<Trial> earlier{{.losses = {0.5, 0.4, 0.3, 0.3, 0.3}}};
  EXPECT_FALSE(is_hopeless({.losses = {0.9, 0.8, 0.6, 0.5}}, earlier));
  EXPECT_TRUE(is_hopeless({.losses = {0.9, 0.6, 0.55, 0.5}}, earlier));
}

TEST(SearchSpace, SpreadsALogScaleEvenlyOverDecades) {
  const SearchSpace space{{"rate", 1e-5, 1e-2, 0, true}};
  EXPECT_EQ(from_unit_cube(space, std::array{1.0 / 3}), Candidate{1e-4});
  EXPECT_NEAR(to_unit_cube(space, {1e-3})[0], 2.0 / 3, 1e-12);
}

}  // namespace
}  // namespace metarnn::test
