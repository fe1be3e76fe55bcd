// What the `phenotype` commands share.
#pragma once

#include "cli/command.h"
#include "phenotype/assessment_report.h"

namespace metarnn::cli {

void add_phenotype_train(Command& group);
void add_phenotype_cv(Command& group);
void add_phenotype_predict(Command& group);
void add_phenotype_evaluate(Command& group);

// What a run has read so far.
struct Reading {
  Provenance provenance;
  Tally counts;
};

void declare_variants(Command& command, Path& variants);
void declare_labels(Command& command, Path& labels);
phenotype::PooledCalls read_pooled_calls(const Path& variants, const phenotype::Recipe& recipe,
                                         Reading& reading);

// For `train` and `cv`.
struct TrainingArguments {
  Path config;
  Path variants;
  Path labels;
  std::vector<std::string> assignments;

  void declare(Command& command);
  phenotype::Recipe recipe() const;
  phenotype::Study study(const phenotype::Recipe& recipe, Reading& reading) const;
};

// For `cv` and `evaluate`.
struct ReportArguments {
  Path folder;
  Path strata;
  std::string by;

  void declare(Command& command);
  // Checks the outputs, calls `predict`, and writes the report.
  void report(phenotype::Assessment assessment,
              const std::function<std::vector<phenotype::HeldOut>()>& predict, Reading& reading,
              const Run& run) const;
};

}  // namespace metarnn::cli
