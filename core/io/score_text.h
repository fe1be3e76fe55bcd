// Scores as sorted, tab-separated text. Compressed, it is BGZF with a tabix index beside it.
#pragma once

#include <string>
#include <string_view>

#include "core/io/score_output.h"

namespace metarnn {

inline constexpr std::string_view kScoreTextHeader =
    "#chr\tpos\tref\talt\taaref\taaalt\tgene\ttranscript\tscore\n";

// One for each thread.
class ScoreFormatter {
 public:
  ScoreFormatter(ScoreOrigin origin, TranscriptRule rule) : origin_(std::move(origin)), rule_(rule) {}

  // Appends the lines of the alleles of `rows`, which are some of `source.rows`, and returns how many. An
  // allele with no score has no line. The rows are on `contig`, and `transcripts` are its.
  size_t append(Contig contig, const ScoredRows& source, std::span<const ScoredRow> rows,
                std::span<const Transcript> transcripts, std::string& text);

 private:
  ScoreOrigin origin_;
  TranscriptRule rule_;
  std::vector<ChosenScore> chosen_;
  // "\tgene\ttranscript\t" for each transcript of the last chromosome, made when first needed.
  const Transcript* named_ = nullptr;
  std::vector<std::string> names_;
};

std::unique_ptr<ScoreOutput> open_score_text_writer(const Path& path, ScoreHeader header,
                                                    TranscriptRule rule);

}  // namespace metarnn
