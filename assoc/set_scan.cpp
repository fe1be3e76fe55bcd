#include "assoc/set_scan.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "assoc/numerics.h"
#include "assoc/set_gatherer.h"
#include "assoc/weighted_set.h"

namespace metarnn::assoc {
namespace {

// Complete sets wait until there are this many for each thread, since their sizes differ widely.
constexpr size_t kSetsPerThread = 8;

std::string header(SetTestChoice tests) {
  std::string text = "group\tn.variants\tmiss.min\tmiss.mean\tmiss.max\tfreq.min\tfreq.mean\tfreq.max";
  if (tests.burden) text += "\tB.score\tB.var\tB.pval";
  if (tests.skat) text += "\tS.pval";
  if (tests.skat_o) text += "\tO.pval\tO.minp\tO.minp.rho";
  if (tests.hybrid) text += "\tE.pval";
  return text + '\n';
}

void append_range(std::string& row, const std::vector<double>& values) {
  const bool none = values.empty();
  append_cell(row, none ? kNoValue : std::ranges::min(values));
  append_cell(row, none ? kNoValue : std::accumulate(values.begin(), values.end(), 0.0) / values.size());
  append_cell(row, none ? kNoValue : std::ranges::max(values));
}

struct SetRow {
  std::string cells;  // those after the set's name
  bool tested = false;
};

SetRow set_row(const ScoreModel& model, const GatheredSet& set, const SetOptions& options) {
  std::vector<SparseVector> columns;
  std::vector<double> missing_rates;
  std::vector<double> frequencies;
  for (const auto& [genotypes, file_weight, alt_is_minor] : set.members) {
    const double minor = genotypes->minor_frequency;
    const bool counts_minor = options.count_minor || alt_is_minor;
    // Counting the other allele only changes the sign, because the intercept absorbs a constant.
    const double weight =
        (counts_minor ? 1 : -1) * file_weight * beta_density(minor, options.beta_a, options.beta_b);
    for (SparseEntry& entry : columns.emplace_back(imputed(*genotypes))) entry.value *= weight;
    missing_rates.push_back(genotypes->missing_rate);
    frequencies.push_back(counts_minor ? minor : 1 - minor);
  }
  const SetResult result = test_set(model, columns, options.tests);

  SetRow row{'\t' + std::to_string(columns.size()), !std::isnan(result.burden_score)};
  append_range(row.cells, missing_rates);
  append_range(row.cells, frequencies);
  const auto append_if = [&](bool chosen, std::initializer_list<double> values) {
    for (const double value : chosen ? values : std::initializer_list<double>{})
      append_cell(row.cells, value);
  };
  append_if(options.tests.burden, {result.burden_score, result.burden_variance, result.p.burden});
  append_if(options.tests.skat, {result.p.skat});
  append_if(options.tests.skat_o, {result.p.skat_o, result.p.least, result.p.least_rho});
  append_if(options.tests.hybrid, {result.p.hybrid});
  return row;
}

}  // namespace

Tally write_set_tests(const FittedCohort& null, GenotypeReader& genotypes, std::span<const GroupRow> groups,
                      const SetOptions& options, TextWriter& output) {
  SetGatherer gatherer(groups, genotypes, options.filter);
  const ScoreModel model(null, options.correct_skew);
  std::vector<SetRow> rows(gatherer.names().size());
  const auto test_ready = [&] {
    const std::vector<GatheredSet> sets = std::exchange(gatherer.ready(), {});
    tbb::parallel_for(size_t{0}, sets.size(),
                      [&](size_t i) { rows[sets[i].index] = set_row(model, sets[i], options); });
  };
  const size_t batch_sets = kSetsPerThread * tbb::this_task_arena::max_concurrency();
  genotypes.scan([&](const GenotypeSite& site) { return gatherer.wants(site); },
                 [&](std::vector<Genotypes> batch) {
                   return [&, batch = std::move(batch)]() mutable {
                     for (Genotypes& allele : batch) gatherer.add(std::move(allele));
                     if (gatherer.ready().size() >= batch_sets) test_ready();
                   };
                 });
  Tally counts = gatherer.finish();
  test_ready();

  output.write(header(options.tests));
  for (size_t i = 0; i < rows.size(); ++i) {
    output.write(text_cell(gatherer.names()[i]) + rows[i].cells + '\n');
    counts.add(rows[i].tested ? "sets tested" : "sets with no p-value: no usable variant");
  }
  return counts;
}

}  // namespace metarnn::assoc
