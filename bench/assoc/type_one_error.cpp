// Type I error of every association test, on simulated families whose traits no variant affects.
// Usage: assoc_type_one_error [STUDIES]
#include <fmt/core.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "assoc/null_model.h"
#include "assoc/numerics.h"
#include "assoc/single_variants.h"
#include "assoc/weighted_set.h"
#include "core/error.h"
#include "core/text.h"
#include "simulate/cohort.h"
#include "simulate/pedigree.h"

namespace {

using namespace metarnn;
using namespace metarnn::assoc;

constexpr size_t kPeople = 2000;
// In each study.
constexpr int kCommonVariants = 1000;
constexpr int kWaldTests = 25;
constexpr int kSets = 1000;
constexpr int kSetSize = 15;
constexpr std::array kLevels{0.05, 1e-3, 1e-4};

struct Trait {
  const char* name;
  Family family;
  double cases;
  double own_spread = 0;  // of the log of a person's mean count, beyond what relatives share
};

// The p-values of one study, by test.
using PValues = std::map<std::string, std::vector<double>>;

double draw_count(double mean, Random& random) {
  double count = -1;
  double time = 0;
  while (time < mean) {
    time -= std::log(1 - random.uniform());
    ++count;
  }
  return count;
}

FittedCohort draw_study(const Trait& trait, const simulate::Pedigree& pedigree, Random& random) {
  Cohort cohort{std::vector<std::string>(kPeople), {trait.family}, {pedigree.relationships()}};
  Observations& observations = cohort.observations;
  observations.offset.resize(kPeople);
  observations.covariates = {{"age"}, {"sex"}};
  std::vector<double>& outcome = observations.outcome.values = pedigree.draw_polygenic(random);
  for (uint32_t person = 0; person < kPeople; ++person) {
    observations.person.push_back(person);
    const double age = observations.covariates[0].values.emplace_back(random.normal());
    const double sex = observations.covariates[1].values.emplace_back(random.between(0, 1));
    const double expected = 0.15 * age + 0.2 * sex + std::sqrt(simulate::kHeritability) * outcome[person];
    const double own = random.normal();
    outcome[person] = trait.family == Family::poisson
                          ? draw_count(std::exp(expected + trait.own_spread * own - 1), random)
                          : expected + std::sqrt(1 - simulate::kHeritability) * own;
  }
  if (trait.family == Family::binomial) outcome = simulate::disease_status(outcome, trait.cases);
  add_individual_effect(cohort);
  Tally ignored;
  return fit_null_model(std::move(cohort), ignored);
}

// Its frequency among founders is even on a log scale.
Genotypes draw_variant(const simulate::Pedigree& pedigree, double lowest, double highest, Random& random) {
  Genotypes genotypes;
  while (genotypes.carriers.empty()) {
    genotypes.carriers =
        pedigree.draw_carriers(lowest * std::pow(highest / lowest, random.uniform()), random);
  }
  genotypes.count_minor_allele(kPeople);
  return genotypes;
}

void add_score_test(const ScoreModel& model, const SparseVector& column, const std::string& kind,
                    PValues& p) {
  const double score = model.score(column);
  const double variance = model.covariance({&column, 1})(0, 0);
  p["score, " + kind].push_back(model.p_value(column, score, variance));
  if (model.corrects_skew()) p["uncorrected score, " + kind].push_back(normal_p_value(score, variance));
}

void add_set_tests(const ScoreModel& model, std::span<const SparseVector> columns, const std::string& prefix,
                   PValues& p) {
  const SetPValues tests = test_set(model, columns, {}).p;
  p[prefix + "burden"].push_back(tests.burden);
  p[prefix + "SKAT"].push_back(tests.skat);
  p[prefix + "SKAT-O"].push_back(tests.skat_o);
  p[prefix + "hybrid E"].push_back(tests.hybrid);
}

PValues run_study(const Trait& trait, uint64_t number) {
  Random random(stable_hash(trait.name), number);
  const simulate::Pedigree pedigree(kPeople, random);
  const FittedCohort null = draw_study(trait, pedigree, random);
  const ScoreModel model(null, true);
  const ScoreModel uncorrected(null, false);
  PValues p;
  for (int i = 0; i < kCommonVariants; ++i) {
    const Genotypes genotypes = draw_variant(pedigree, 0.01, 0.5, random);
    add_score_test(model, imputed(genotypes), "common", p);
    if (i < kWaldTests) p["Wald, common"].push_back(wald_test(null, genotypes).p_value());
  }
  for (int set = 0; set < kSets; ++set) {
    std::vector<SparseVector> columns;
    for (int i = 0; i < kSetSize; ++i) {
      const Genotypes genotypes = draw_variant(pedigree, 0.5 / kPeople, 0.01, random);
      SparseVector& column = columns.emplace_back(imputed(genotypes));
      add_score_test(model, column, "rare", p);
      const double weight = random.uniform(0.02, 1) * beta_density(genotypes.minor_frequency, 1, 25);
      for (SparseEntry& entry : column) entry.value *= weight;
    }
    add_set_tests(model, columns, "", p);
    if (model.corrects_skew()) add_set_tests(uncorrected, columns, "uncorrected ", p);
  }
  return p;
}

// The rate over the level, with Wilson's 95% interval. Tests of one study share its trait, so the number of
// tests is discounted by how much more the studies differ than independent tests would.
std::string rate_text(const std::vector<PValues>& studies, const std::string& test, double level) {
  const auto count = static_cast<double>(studies.size());
  const auto each = static_cast<double>(studies.front().at(test).size());
  if (count * each * level < 3) return "";
  double rate = 0;
  double squares = 0;
  for (const PValues& study : studies) {
    const double own = std::ranges::count_if(study.at(test), [&](double p) { return p < level; }) / each;
    rate += own / count;
    squares += own * own / count;
  }
  const double spread = (squares - rate * rate) * count / (count - 1);
  const double n = count * each / (rate > 0 ? std::max(1.0, spread * each / (rate * (1 - rate))) : 1);
  const double z2 = 1.96 * 1.96;
  const double half = std::sqrt(z2 * (n * rate * (1 - rate) + z2 / 4));
  const auto bound = [&](double sign) {
    return std::max(0.0, n * rate + z2 / 2 + sign * half) / (n + z2) / level;
  };
  return fmt::format("{:.2f} ({:.2f}–{:.2f})", rate / level, bound(-1), bound(1));
}

}  // namespace

int main(int argc, char** argv) try {
  const int64_t count = argc > 1 ? parse_integer(argv[1]).value_or(0) : 40;
  if (count < 2) reject("usage: assoc_type_one_error [STUDIES], with two studies or more");
  fmt::print("| trait | test | tests | at 0.05 | at 0.001 | at 0.0001 |\n|---|---|--:|---|---|---|\n");
  for (const Trait& trait :
       {Trait{"gaussian", Family::gaussian, 0}, Trait{"50% cases", Family::binomial, 0.5},
        Trait{"10% cases", Family::binomial, 0.1}, Trait{"count", Family::poisson, 0},
        Trait{"overdispersed count", Family::poisson, 0, 0.7}}) {
    std::vector<PValues> studies(count);
    tbb::parallel_for(int64_t{0}, count, [&](int64_t i) { studies[i] = run_study(trait, i); });
    for (const auto& [test, p_values] : studies.front()) {
      fmt::print("| {} | {} | {} |", trait.name, test, with_commas(p_values.size() * studies.size()));
      for (const double level : kLevels) fmt::print(" {} |", rate_text(studies, test, level));
      fmt::print("\n");
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
