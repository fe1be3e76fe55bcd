// The commands under `assoc`, and what those that test variants share.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "assoc/single_variants.h"
#include "cli/command.h"

namespace metarnn::cli {

void add_assoc_null(Command& assoc);
void add_assoc_score(Command& assoc);
void add_assoc_wald(Command& assoc);
void add_assoc_groups(Command& assoc);
void add_assoc_sets(Command& assoc);
void add_assoc_report(Command& assoc);

// Refuses an output that is one of `inputs`, which were derived from an option rather than named by it.
void check_not_among(const Path& output, const std::vector<Path>& inputs);

// A null model and the genotypes of its people.
struct Study {
  FittedCohort null;
  std::unique_ptr<GenotypeReader> genotypes;
  Tally counts;
};

struct StudyArguments {
  Path null;
  Path genotypes;
  std::string field = "auto";
  Path output = "-";

  void declare(Command& command);
  Study open() const;
  // Commits the table, and prints the study's counts and then `counts`.
  void finish(TextWriter& table, Study& study, const Tally& counts, const Run& run) const;
};

struct FilterArguments {
  std::optional<double> least_frequency;
  std::optional<double> most_frequency;
  std::optional<double> most_missing;

  void declare(Command& command, const std::string& default_most_frequency);
  assoc::VariantFilter over(const assoc::VariantFilter& defaults) const;
};

}  // namespace metarnn::cli
