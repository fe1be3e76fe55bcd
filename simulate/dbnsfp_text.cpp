#include <algorithm>
#include <array>
#include <charconv>

#include "core/text.h"
#include "simulate/files.h"
#include "simulate/rows.h"
#include "simulate/scores.h"
#include "simulate/streams.h"
#include "simulate/text_file.h"

namespace metarnn::simulate {
namespace {

std::string header() {
  std::string text =
      "#chr\tpos(1-based)\tref\talt\taaref\taaalt\thg19_chr\thg19_pos(1-based)\taapos\tgenename\t"
      "Ensembl_transcriptid\tAPPRIS\tTSL\tVEP_canonical\tcds_strand\trefcodon\tcodonpos";
  for (const Column& column : store_columns().features) text += '\t' + join(column.sources, "\t");
  for (const Column& column : store_columns().comparisons) text += '\t' + column.name;
  return text + '\n';
}

std::vector<bool> listed_by_transcript(const std::vector<Column>& columns) {
  std::vector<bool> listed;
  listed.reserve(columns.size());
  for (const Column& column : columns) listed.push_back(is_listed_by_transcript(column));
  return listed;
}

// With just enough digits to give the same code again.
std::string value_text(const Column& column, Code code) {
  if (code == kMissingCode) return ".";
  std::array<char, 32> digits{};
  const auto format = column.is_frequency ? std::chars_format::scientific : std::chars_format::fixed;
  const int precision = column.high - column.low < 10 ? 5 : 4;
  return {digits.data(),
          std::to_chars(digits.begin(), digits.end(), *column.value(code), format, precision).ptr};
}

class RowPrinter {
 public:
  RowPrinter(const Cluster& cluster, uint64_t seed, std::string& text)
      : cluster_(cluster),
        random_(stream(seed, Purpose::lists, {cluster.contig, cluster.first})),
        text_(text) {}

  void print(const SourceRow& row) {
    text_ += name(row.locus.contig);
    cell(std::to_string(row.locus.position.one_based()));
    for (const char c : {letter(row.ref), letter(row.alt), row.aaref, row.aaalt}) cell({&c, 1});
    cell(row.other_locus ? name(row.other_locus->contig) : ".");
    cell(row.other_locus ? std::to_string(row.other_locus->position.one_based()) : ".");
    print_transcripts(row.transcripts);

    const size_t count = row.transcripts.size();
    for (size_t i = 0; i < columns_.features.size(); ++i) {
      const Column& column = columns_.features[i];
      if (column.is_frequency) {
        print_frequency(column, row.features[i]);
      } else {
        print_score(column, row.features[i], listed_features_[i] ? count : 1);
      }
    }
    for (size_t i = 0; i < columns_.comparisons.size(); ++i) {
      list(listed_comparisons_[i] ? count : 1,
           [&](size_t t) { return value_text(columns_.comparisons[i], row.comparisons[i * count + t]); });
    }
    text_ += '\n';
  }

 private:
  void cell(std::string_view value) { (text_ += '\t') += value; }

  template <typename Entry>
  void list(size_t count, const Entry& entry) {
    for (size_t i = 0; i < count; ++i) (text_ += i == 0 ? '\t' : ';') += entry(i);
  }

  void print_transcripts(std::span<const SourceTranscript> sites) {
    models_.clear();
    for (const SourceTranscript& site : sites) {
      models_.push_back(&*std::find_if(cluster_.transcripts.begin(), cluster_.transcripts.end(),
                                       [&](const TranscriptModel& model) { return model.id == site.id; }));
    }
    const size_t count = sites.size();
    const bool coding = sites[0].place != kNoPlace;
    list(count, [&](size_t t) { return std::to_string(coding ? (sites[t].place + 2) / 3 : -1); });
    list(count, [&](size_t t) { return sites[t].gene; });
    list(count, [&](size_t t) { return sites[t].id; });
    list(count, [&](size_t t) { return models_[t]->appris; });
    list(count, [&](size_t t) { return models_[t]->support_level; });
    list(count, [&](size_t t) { return models_[t]->canonical ? "YES" : "."; });
    list(count, [&](size_t t) { return sites[t].strand == Strand::forward ? '+' : '-'; });
    list(count, [&](size_t t) { return sites[t].codon.text(); });
    list(count, [&](size_t t) { return coding ? "123"[(sites[t].place - 1) % 3] : '.'; });
  }

  // One entry has the row's value. The others repeat it, are milder, or are missing.
  void print_score(const Column& column, Code code, size_t entries) {
    std::string value = value_text(column, code);
    const size_t worst = random_.below(entries);
    list(entries, [&](size_t t) -> std::string {
      const double draw = random_.uniform();
      if (t == worst || code == kMissingCode || draw < 0.3) return value;
      if (draw > 0.4) return ".";
      const double mildest = column.low_is_damaging ? kHighestCode : 0;
      return value_text(column, static_cast<Code>(code + (mildest - code) / 20));
    });
  }

  void print_frequency(const Column& column, Code code) {
    const size_t highest = random_.below(column.sources.size());
    for (size_t population = 0; population < column.sources.size(); ++population) {
      const bool rare = *column.value(code) < 1e-3;
      cell(code == 0 ? "." : value_text(column, population == highest ? code : rare ? 0 : code - code / 20));
    }
  }

  const Cluster& cluster_;
  Random random_;
  std::string& text_;
  const StoreColumns& columns_ = store_columns();
  std::vector<bool> listed_features_ = listed_by_transcript(columns_.features);
  std::vector<bool> listed_comparisons_ = listed_by_transcript(columns_.comparisons);
  std::vector<const TranscriptModel*> models_;
};

}  // namespace

Tally write_dbnsfp(const Genome& genome, const Path& path) {
  const uint64_t seed = genome.options().seed;
  return write_lines(genome, path, header(), [seed](size_t, Cluster cluster) {
    const ClusterRows rows(std::move(cluster), seed);
    Lines lines;
    RowPrinter printer(rows.cluster(), seed, lines.text);
    for (const SourceRow& row : rows.rows()) {
      printer.print(row);
      lines.counts.add(row.consequence == Consequence::missense ? "missense rows" : "stop and splice rows");
    }
    return lines;
  });
}

}  // namespace metarnn::simulate
