// What `phenotype cv` and `phenotype evaluate` write and print.
#pragma once

#include "phenotype/assessment.h"

namespace metarnn::phenotype {

struct Assessment {
  const Study& study;
  const Recipe& recipe;
  std::vector<HeldOut> repeats;
  bool cross_validated;
  std::vector<MetricsTable> tables;
};

std::string metrics_text(const Assessment& assessment);
// The held-out probabilities of the recipe's own kind of model, as the mean over the repeats.
std::string predictions_text(const Assessment& assessment);
// The first table, for a terminal.
std::string summary_text(const Assessment& assessment);
std::string assessment_html(const Assessment& assessment, const Provenance& provenance, const Tally& counts);

}  // namespace metarnn::phenotype
