#include "bench/gpu_check/random_blocks.h"

#include <algorithm>
#include <cmath>

#include "core/random.h"
#include "tests/support/reference.h"

namespace metarnn::bench {
namespace {

namespace reference = test::reference;

constexpr size_t kGeneCodons = 500;

// One column in seven is a frequency, as in dbnsfp4.yaml.
std::vector<Column> make_columns(size_t count) {
  std::vector<Column> columns(count);
  for (size_t i = 0; i < count; ++i)
    columns[i] = {.name = "feature" + std::to_string(i), .is_frequency = i % 7 == 6};
  return columns;
}

// One gene in ten lacks half of its scores, and the rest a few.
std::vector<bool> draw_gene(size_t columns, Random& random) {
  const double share = random.chance(0.1) ? 0.5 : 0.06;
  std::vector<bool> absent(columns);
  for (size_t i = 0; i < columns; ++i) absent[i] = random.chance(share);
  return absent;
}

// The scores share a factor, so that imputing them takes real weights.
void add_row(std::span<const Column> columns, const std::vector<bool>& absent, size_t patchy, Random& random,
             std::vector<Code>& codes) {
  const double damage = random.uniform();
  for (size_t i = 0; i < columns.size(); ++i) {
    const double value = 0.7 * damage + 0.3 * random.uniform();
    if (columns[i].is_frequency) {
      codes.push_back(columns[i].encode(random.chance(0.8) ? 0 : std::pow(10, -6 * value)));
    } else {
      const bool is_missing = absent[i] || (i < patchy && random.chance(0.3));
      codes.push_back(is_missing ? kMissingCode : columns[i].encode(value));
    }
  }
}

int draw_alleles(const BlockRecipe& recipe, size_t codon, size_t phase, Random& random) {
  if (recipe.awkward && codon % 97 < 40) return codon % 97 < 20 ? 3 : 0;
  if (recipe.awkward) return random.between(0, recipe.most_alleles);
  if (phase < 2) return random.chance(0.18) ? 2 : 3;
  return random.chance(0.5) ? 0 : 2;
}

PlannedBlock draw_block(const BlockRecipe& recipe, std::span<const Column> columns, Random random) {
  PlannedBlock block;
  Plan& plan = block.plan;
  plan.base_start.assign(4, 0);
  std::vector<bool> absent;
  for (size_t codon = 0; codon < recipe.codons; ++codon) {
    if (codon % (recipe.awkward ? 7 : kGeneCodons) == 0) absent = draw_gene(columns.size(), random);
    for (size_t phase = 0; phase < 3; ++phase) {
      for (int allele = draw_alleles(recipe, codon + 16, phase, random); allele > 0; --allele) {
        if (recipe.awkward && block.variants > 0 && random.chance(0.1)) {
          plan.entry_row.push_back(static_cast<uint32_t>(random.below(block.variants)));
        } else {
          add_row(columns, absent, recipe.patchy_columns, random, block.codes);
          plan.entry_row.push_back(static_cast<uint32_t>(block.variants++));
        }
      }
      plan.base_start.push_back(static_cast<uint32_t>(plan.entries()));
    }
  }
  plan.base_start.insert(plan.base_start.end(), 3, static_cast<uint32_t>(plan.entries()));
  return block;
}

// `rows` keeps each row that has been prepared.
reference::Window window_of_entry(size_t entry, const Workload& workload, const PlannedBlock& block,
                                  std::vector<reference::Values>& rows) {
  const size_t columns = workload.columns.size();
  const std::vector<uint32_t>& start = block.plan.base_start;
  const size_t own = std::upper_bound(start.begin(), start.end(), entry) - start.begin() - 1;
  reference::Window window(kSnvWindowRows);
  for (size_t base = own - own % 3 - 3; base < own - own % 3 + 6; ++base) {
    const size_t first = base == own ? entry : start[base];
    const size_t end = base == own ? entry + 1 : start[base + 1];
    reference::Values& mean = window[kSnvCenterRow + base - own];
    for (size_t allele = first; allele < end; ++allele) {
      const size_t row = block.plan.entry_row[allele];
      reference::Values& prepared = rows[row];
      if (prepared.empty()) {
        prepared = reference::prepare(workload.columns, workload.preprocessing,
                                      std::span(block.codes).subspan(row * columns, columns));
      }
      mean.resize(prepared.size());
      for (size_t i = 0; i < mean.size(); ++i) mean[i] += prepared[i] / static_cast<double>(end - first);
    }
  }
  return window;
}

}  // namespace

Workload random_workload(const BlockRecipe& recipe) {
  Workload workload{make_columns(recipe.columns)};
  Random random(recipe.seed);
  std::vector<Code> sample;
  for (int row = 0; row < 200; ++row)
    add_row(workload.columns, std::vector<bool>(recipe.columns), 2, random, sample);
  workload.preprocessing = fit_preprocessing(workload.columns, sample);
  for (size_t block = 0; block < recipe.blocks; ++block) {
    workload.blocks.push_back(draw_block(recipe, workload.columns, Random(recipe.seed, block + 1)));
  }
  return workload;
}

double largest_error(std::span<const float> scores, const Model& model, const Workload& workload,
                     const PlannedBlock& block, size_t sample) {
  const bool sound = std::ranges::all_of(scores, [](float score) { return score >= 0 && score <= 1; });
  if (!sound || scores.size() != block.plan.entries()) return INFINITY;
  std::vector<reference::Values> rows(block.codes.size() / workload.columns.size());
  double largest = 0;
  for (size_t entry = 0; entry < scores.size(); entry += 1 + scores.size() / sample) {
    const double expected = reference::score(model.members, window_of_entry(entry, workload, block, rows));
    largest = std::max(largest, std::abs(scores[entry] - expected));
  }
  return largest;
}

}  // namespace metarnn::bench
