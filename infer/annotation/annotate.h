// Annotating a VCF or BCF from a score table.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/tally.h"
#include "infer/annotation/batch_judge.h"

namespace metarnn {

struct AnnotationOptions {
  Path input;
  Path output = "-";
  std::optional<VcfFormat> output_format;  // by default, what the output's name says
  bool write_index = false;
  // In place of a VCF, write the authors' two tables, whose names start with `output`.
  bool authors_tables = false;
  std::optional<Assembly> assembly;
  std::optional<RegionSet> regions;
  TranscriptRule rule = TranscriptRule::max;
  std::string tag{kDefaultTag};
  std::vector<Path> calibrations;
};

struct AnnotationSummary {
  Assembly assembly{};
  uint64_t records = 0;
  uint64_t annotated_records = 0;
  uint64_t records_outside_regions = 0;  // of those that were read; an index spares reading most
  AlleleCounts alleles;

  Tally tally() const;
  std::string json() const;
};

// Without `indels`, only SNVs are scored.
AnnotationSummary annotate(const ScoreTable& table, const IndelJudge* indels,
                           const AnnotationOptions& options);

}  // namespace metarnn
