#include "core/model/score.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "core/error.h"
#include "core/text.h"

namespace metarnn {

void ScoreOrigin::require_rule(TranscriptRule rule) const {
  if (!pools_transcripts || rule == TranscriptRule::max) return;
  reject(
      "{} is a feature, of which a store keeps only the most damaging transcript's value. For each "
      "transcript's own, list it under `comparisons` too and ingest again",
      quote(column.name));
}

void ScoreOrigin::append_score(Code code, std::string& text) const {
  if (code == kMissingCode) {
    text += '.';
  } else if (column.is_frequency || column.low != 0 || column.high != 1) {
    fmt::format_to(std::back_inserter(text), "{:.5f}", *column.value(code));
  } else {
    // The usual scale, in integers, which is ten times as fast.
    constexpr auto kSteps = static_cast<uint64_t>(kHighestCode);
    auto digits = static_cast<uint32_t>((code * uint64_t{100'000} + kSteps / 2) / kSteps);
    std::array<char, 7> spelled{0, '.'};
    for (size_t i = 6; i > 1; --i, digits /= 10) spelled[i] = static_cast<char>('0' + digits % 10);
    spelled[0] = static_cast<char>('0' + digits);
    text.append(spelled.data(), spelled.size());
  }
}

void choose_scores(const ScoredRows& source, std::span<const ScoredRow> allele_rows,
                   std::span<const Transcript> transcripts, TranscriptRule rule, const ScoreOrigin& origin,
                   std::vector<ChosenScore>& chosen) {
  const auto by_rank = [](const ChosenScore& a, const ChosenScore& b) {
    return ranks_before(*a.transcript, *b.transcript);
  };
  chosen.clear();
  for (const ScoredRow& row : allele_rows) {
    for (const TranscriptScore& entry : source.scores_of(row)) {
      if (entry.score == kMissingCode) continue;
      const ChosenScore candidate{&row, &transcripts[entry.transcript], entry.score};
      if (rule == TranscriptRule::all || chosen.empty()) {
        chosen.push_back(candidate);
      } else if (rule == TranscriptRule::max && candidate.score != chosen[0].score) {
        if (is_more_damaging(candidate.score, chosen[0].score, origin.column.low_is_damaging))
          chosen[0] = candidate;
      } else if (chosen[0].row != &row && by_rank(candidate, chosen[0])) {  // a row's own are in rank order
        chosen[0] = candidate;
      }
    }
  }
  if (rule == TranscriptRule::all && allele_rows.size() > 1)
    std::stable_sort(chosen.begin(), chosen.end(), by_rank);
}

}  // namespace metarnn
