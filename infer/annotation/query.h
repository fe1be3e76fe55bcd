// Quick questions to a score table.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "core/io/score_text.h"
#include "infer/annotation/table_lookup.h"

namespace metarnn {

class TableQuery {
 public:
  // Questions and answers are on `assembly`. `write` gets lines of score text.
  TableQuery(const ScoreTable& table, Assembly assembly, TranscriptRule rule,
             std::function<void(std::string_view)> write);

  // Takes a variant, a region, a gene's name or a transcript's id. Returns why there is no line, if there is
  // none.
  std::string answer(std::string_view question);

 private:
  // Which of the table's scores are asked for.
  struct Filter {
    std::optional<Variant> variant;
    std::string_view name;  // of a gene or transcript
  };

  void write_region(const Region& region, const Filter& filter);
  void write_name(std::string_view wanted);
  void write_own_region(const Region& region, const Filter& filter);
  void append_allele(Contig contig, std::span<ScoredRow> rows, const Filter& filter);

  const ScoreTable& table_;
  Assembly assembly_;
  std::function<void(std::string_view)> write_;
  ScoreTable::Cursor cursor_;
  ScoreFormatter formatter_;
  ScoredRows rows_;
  std::string text_;
  size_t lines_ = 0;
};

}  // namespace metarnn
