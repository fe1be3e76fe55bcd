// From a store, a source of scores and labels to a calibration, with the evidence behind it.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/model/calibration.h"
#include "eval/loaded_model.h"
#include "eval/local_evidence.h"
#include "eval/report.h"

namespace metarnn {

struct CalibrationOptions {
  LabelOptions labels{.frequency = {.highest_by_default = 0.01}};
  Path population;  // may be empty
  TranscriptRule rule = TranscriptRule::max;
  bool allow_frequency = false;
  std::array<double, 3> priors{default_prior(ChangeType::missense), default_prior(ChangeType::deletion),
                               default_prior(ChangeType::insertion)};
  Resampling resampling{.resamples = 10'000};

  double& prior(ChangeType type) { return priors[static_cast<size_t>(type)]; }
  double prior(ChangeType type) const { return priors[static_cast<size_t>(type)]; }
};

struct CalibrationStudy {
  struct Type {
    ChangeType type;
    LabelledCodes codes;
    std::vector<LocalRatio> curve;
  };

  Calibration calibration;
  std::vector<Type> types;  // those that were calibrated
  Tally counts;
  Provenance provenance;  // all but the command
};

// Both throw InputError for scores that use frequency, unless that is allowed, and for too few labels.
CalibrationStudy calibrate_model(const Store& store, const LoadedModel& model,
                                 const CalibrationOptions& options);
CalibrationStudy calibrate_column(const Store& store, const std::string& column,
                                  const CalibrationOptions& options);

// Each level's threshold, and the labels that fall in it.
ReportTable levels_table(const CalibrationStudy& study, const CalibrationStudy::Type& type);
void add_calibration(Report& report, const CalibrationStudy& study);

}  // namespace metarnn
