#include "eval/selection.h"

namespace metarnn {

Selection select_cases(const Cases& cases, const std::function<bool(const Case&)>& wanted) {
  Selection selection;
  for (size_t i = 0; i < cases.cases.size(); ++i) {
    if (wanted(cases.cases[i])) selection.push_back(i);
  }
  return selection;
}

std::vector<uint8_t> labels_of(const Cases& cases, const Selection& selection) {
  std::vector<uint8_t> labels;
  for (const size_t i : selection) labels.push_back(cases.cases[i].pathogenic ? 1 : 0);
  return labels;
}

std::vector<double> scores_of(const Cases& cases, const Selection& selection,
                              std::optional<size_t> comparison) {
  const double sign = comparison && cases.comparison_columns[*comparison].low_is_damaging ? -1 : 1;
  std::vector<double> scores;
  for (const size_t i : selection) {
    scores.push_back(comparison ? sign * cases.cases[i].comparisons[*comparison] : cases.cases[i].score);
  }
  return scores;
}

}  // namespace metarnn
