// Training a model: its features, its weights and its thresholds, from the given samples alone.
#pragma once

#include "eval/metrics.h"
#include "eval/report.h"
#include "phenotype/model.h"
#include "phenotype/study.h"

namespace metarnn::phenotype {

struct TrainedModel {
  Model model;
  ReportTable summary;  // for each trait, what was chosen and how it did in the inner folds
  std::string network_summary;
};

TrainedModel train_model(const Study& study, std::span<const uint32_t> samples, const Recipe& recipe,
                         uint64_t seed);

// Where sensitivity plus specificity is greatest: midway between the lowest score called positive and the
// next.
double youden_threshold(LabelSpan labels, ScoreSpan scores);

}  // namespace metarnn::phenotype
