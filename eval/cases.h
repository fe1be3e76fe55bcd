// Labelled variants with their scores: what evaluation and calibration work on.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/dataset/score_windows.h"
#include "core/features/dataset.h"
#include "core/genome/transcript.h"
#include "core/model/scorer.h"

namespace metarnn {

struct Case {
  Variant variant;
  VariantKind kind = VariantKind::snv;
  bool pathogenic = false;
  std::string gene;
  std::string transcript;
  double frequency = 0;             // NaN if unknown
  double score = 0;                 // as every command prints it
  std::vector<double> comparisons;  // NaN where missing
};

struct Cases {
  std::vector<Column> comparison_columns;
  std::vector<Case> cases;
};

// Rounded to 16 bits, as a table would hold them.
std::vector<Code> round_scores(std::span<const float> scores);
// A model's rounded score at the five decimals with which it is printed.
double printed_score(Code score);

// The window that speaks for each variant under a transcript rule, given a code of `column` for each window;
// under `all`, every window. Windows whose code is missing are passed over, unless the variant has no other.
std::vector<size_t> choose_windows(const Dataset& dataset, std::span<const Code> codes, const Column& column,
                                   TranscriptRule rule);

// A feature or comparison column of the store, with its code for each window of a missense dataset.
std::vector<Code> column_codes(const Dataset& dataset, const Column& column);

// `scores` has a model's score of each window. The rule applies to the model and to each comparison apart.
Cases make_cases(const Dataset& dataset, std::span<const float> scores,
                 TranscriptRule rule = TranscriptRule::max);

// One line for each case, with the numbers from which every metric follows.
std::string cases_text(const Cases& cases);

}  // namespace metarnn
