#include "eval/evaluation.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/progress.h"
#include "eval/selection.h"

namespace metarnn {
namespace {

struct FrequencyBand {
  std::string_view name;
  double end;  // not included
};

constexpr std::array<FrequencyBand, 5> kFrequencyBands{{{"absent", std::numeric_limits<double>::min()},
                                                        {"below 0.01%", 1e-4},
                                                        {"0.01% to 0.1%", 1e-3},
                                                        {"0.1% to 1%", 1e-2},
                                                        {"1% or more", 2}}};

ClassCounts count_classes(LabelSpan labels) {
  const auto pathogenic = static_cast<size_t>(std::count(labels.begin(), labels.end(), 1));
  return {pathogenic, labels.size() - pathogenic};
}

bool supports_intervals(LabelSpan labels) {
  const ClassCounts counts = count_classes(labels);
  return std::min(counts.pathogenic, counts.benign) >= kFewestForIntervals;
}

// Classes that separate perfectly do so in every resample, which is not certainty.
Estimate unless_degenerate(const Estimate& estimate) {
  return estimate.low < estimate.high ? estimate : Estimate{estimate.value};
}

bool is_probability(const Column& column) {
  return column.low == 0 && column.high == 1 && !column.low_is_damaging;
}

class Evaluator {
 public:
  Evaluator(const Cases& cases, const Resampling& resampling)
      : cases_(&cases), resampling_(resampling), gene_of_(cases.cases.size()) {
    for (size_t i = 0; i < cases.cases.size(); ++i) {
      if (cases.cases[i].gene != ".") genes_[cases.cases[i].gene].push_back(i);
    }
    uint32_t number = 0;
    for (const auto& [gene, selection] : genes_) {
      ++number;  // the cases without a gene keep 0
      for (const size_t i : selection) gene_of_[i] = number;
    }
  }

  const std::map<std::string, Selection>& genes() const { return genes_; }
  std::span<const uint32_t> gene_numbers() const { return gene_of_; }

  Stratum stratum(std::string_view name, const Selection& selection, bool within_genes = false) const {
    const Measured model = measure(selection, {}, within_genes);
    Stratum result{std::string(name), count_classes(labels_of(*cases_, selection)), model.performance};
    for (size_t column = 0; column < cases_->comparison_columns.size(); ++column) {
      Selection shared = selection;
      std::erase_if(shared, [&](size_t i) { return std::isnan(cases_->cases[i].comparisons[column]); });
      const std::vector<uint8_t> labels = labels_of(*cases_, shared);
      const Measured ours = shared.size() == selection.size() ? model : measure(shared, {}, within_genes);
      const Measured theirs = measure(shared, column, within_genes);
      PairedTest test =
          within_genes ? bootstrap_test(ours.discrimination, theirs.discrimination)
                       : delong_test(labels, scores_of(*cases_, shared), scores_of(*cases_, shared, column));
      if (!supports_intervals(labels)) test = {{test.difference.value}};
      result.comparisons.push_back({cases_->comparison_columns[column].name, count_classes(labels),
                                    theirs.performance, ours.performance, test});
    }
    return result;
  }

 private:
  struct Measured {
    Discrimination discrimination;
    Performance performance;
  };

  Measured measure(const Selection& selection, std::optional<size_t> column, bool within_genes) const {
    const std::vector<uint8_t> labels = labels_of(*cases_, selection);
    const std::vector<double> scores = scores_of(*cases_, selection, column);
    std::vector<uint32_t> groups;
    if (within_genes) {
      for (const size_t i : selection) groups.push_back(gene_of_[i]);
    }
    Measured result{
        bootstrap(labels, scores, supports_intervals(labels) ? resampling_ : Resampling{0}, groups)};
    result.performance = {unless_degenerate(result.discrimination.auc),
                          unless_degenerate(result.discrimination.average_precision)};
    if (!column || is_probability(cases_->comparison_columns[*column])) {
      result.performance.log_loss = log_loss(labels, scores);
      result.performance.sensitivity = sensitivity(labels, scores, kCallThreshold);
      result.performance.specificity = specificity(labels, scores, kCallThreshold);
    }
    return result;
  }

  const Cases* cases_;
  Resampling resampling_;
  std::map<std::string, Selection> genes_;
  std::vector<uint32_t> gene_of_;
};

}  // namespace

Evaluation evaluate(Cases cases, const Resampling& resampling) {
  Evaluation result{std::move(cases), resampling};
  const Evaluator evaluator(result.cases, resampling);
  const Selection all = select_cases(result.cases, [](const Case&) { return true; });
  Progress progress("Resampling", 0, "variants");
  const auto stratum = [&](std::string_view name, const Selection& selection, bool within_genes = false) {
    progress.advance(selection.size());
    return evaluator.stratum(name, selection, within_genes);
  };
  result.overall = stratum("all", all);

  for (const VariantKind kind : {VariantKind::snv, VariantKind::indel}) {
    const Selection selection = select_cases(result.cases, [&](const Case& one) { return one.kind == kind; });
    if (!selection.empty() && selection.size() < all.size())
      result.by_kind.push_back(stratum(name(kind), selection));
  }

  double start = 0;
  for (const FrequencyBand& band : kFrequencyBands) {
    const Selection selection = select_cases(
        result.cases, [&](const Case& one) { return start <= one.frequency && one.frequency < band.end; });
    if (!selection.empty()) result.by_frequency.push_back(stratum(band.name, selection));
    start = band.end;
  }
  const Selection unknown =
      select_cases(result.cases, [](const Case& one) { return std::isnan(one.frequency); });
  if (!unknown.empty() && unknown.size() < all.size())
    result.by_frequency.push_back(stratum("unknown", unknown));

  Selection in_mixed_genes;
  for (const auto& [gene, selection] : evaluator.genes()) {
    const ClassCounts counts = count_classes(labels_of(result.cases, selection));
    if (counts.pathogenic == 0 || counts.benign == 0) continue;
    result.by_gene.push_back(stratum(gene, selection));
    in_mixed_genes.insert(in_mixed_genes.end(), selection.begin(), selection.end());
  }
  std::stable_sort(result.by_gene.begin(), result.by_gene.end(),
                   [](const Stratum& a, const Stratum& b) { return a.counts.total() > b.counts.total(); });
  result.within_genes = stratum("within genes", in_mixed_genes, true);
  if (!evaluator.genes().empty()) {
    result.gene_identity_auc = group_identity_auc(labels_of(result.cases, all), evaluator.gene_numbers());
  }
  return result;
}

}  // namespace metarnn
