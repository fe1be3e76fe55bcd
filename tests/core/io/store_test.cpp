// What goes into a store comes out of it, and out of a score table made from its blocks.
#include "core/io/store.h"

#include <map>

#include "core/io/ingest.h"
#include "core/io/score_table.h"
#include "core/random.h"
#include "core/text.h"
#include "simulate/rows.h"
#include "tests/support/models.h"

namespace metarnn::test {
namespace {

// A line of text for each allele and transcript.
using Entries = std::map<std::string, std::string>;

std::string key(Locus locus, Base ref, Base alt, std::string_view transcript) {
  return Variant{locus, {letter(ref)}, {letter(alt)}}.text() + ' ' + std::string(transcript);
}

std::string describe(char aaref, char aaalt, Consequence consequence, std::string_view gene,
                     std::span<const Code> codes) {
  std::string text =
      std::string{aaref, aaalt} + std::to_string(static_cast<int>(consequence)) + std::string(gene);
  for (const Code code : codes) text += ' ' + std::to_string(code);
  return text;
}

// Calls visit(block, row, placement, transcript, features, comparisons).
template <typename Visit>
void for_each_entry(const Store& store, Visit visit) {
  const size_t width = store.columns().features.size();
  Block block;
  for (size_t index = 0; index < store.blocks().size(); ++index) {
    store.read_block(index, block);
    std::vector<Code> codes(block.rows.size() * width);
    store.read_codes(index, block, codes);
    std::vector<PerTranscript<Code>> columns;
    columns.reserve(store.columns().comparisons.size());
    for (size_t c = 0; c < store.columns().comparisons.size(); ++c)
      columns.push_back(store.read_comparison(index, block, c));
    for (uint32_t r = block.own_begin; r < block.own_end; ++r) {
      const std::span<const Placement> set = block.placements_of(block.rows[r]);
      for (size_t p = 0; p < set.size(); ++p) {
        std::vector<Code> comparisons(columns.size());
        for (size_t c = 0; c < columns.size(); ++c) comparisons[c] = columns[c].at(r, p);
        visit(block, block.rows[r], set[p], store.transcripts(block.contig)[set[p].transcript],
              std::span(codes).subspan(r * width, width), comparisons);
      }
    }
  }
}

const simulate::Options kAwkward{4000, 5, true};

TEST(Store, GivesBackEveryRowWithEachTranscriptsPlaceCodonAndValues) {
  const auto place = [](int32_t base, Codon codon, Strand strand, std::optional<Locus> other) {
    return std::to_string(base) + codon.text() + (strand == Strand::forward ? "+" : "-") +
           (other ? Variant{*other}.text() : "");
  };
  Entries expected;
  simulate::for_each_row(simulate::Genome(kAwkward), [&](const SourceRow& row) {
    for (size_t t = 0; t < row.transcripts.size(); ++t) {
      const SourceTranscript& transcript = row.transcripts[t];
      std::vector<Code> codes(row.features.begin(), row.features.end());
      for (size_t i = t; i < row.comparisons.size(); i += row.transcripts.size())
        codes.push_back(row.comparisons[i]);
      expected[key(row.locus, row.ref, row.alt, transcript.id)] =
          describe(row.aaref, row.aaalt, row.consequence, transcript.gene, codes) +
          place(transcript.place, transcript.codon, transcript.strand, row.other_locus);
    }
  });

  const Scratch folder;
  const Store store(simulated_store(folder, kAwkward, 300));
  Entries found;
  for_each_entry(
      store, [&](const Block& block, const Row& row, const Placement& placement, const Transcript& transcript,
                 std::span<const Code> features, std::vector<Code> codes) {
        const Locus locus{block.contig, row.position};
        const auto other = store.lift().to_other(locus);
        codes.insert(codes.begin(), features.begin(), features.end());
        found[key(locus, row.ref, row.alt, transcript.id)] =
            describe(row.aaref, row.aaalt, row.consequence, transcript.gene, codes) +
            place(placement.place(row.position), placement.codon(row), transcript.strand,
                  other ? std::optional(other->locus) : std::nullopt);
      });
  EXPECT_GT(found.size(), 4000U);
  EXPECT_TRUE(found == expected);
}

TEST(ScoreTable, GivesBackEveryRowWhetherReadWholeOrABaseAtATime) {
  Entries expected;
  simulate::for_each_row(simulate::Genome(kAwkward), [&](const SourceRow& row) {
    for (size_t t = 0; t < row.transcripts.size(); ++t) {
      expected[key(row.locus, row.ref, row.alt, row.transcripts[t].id)] = describe(
          row.aaref, row.aaalt, row.consequence, row.transcripts[t].gene, row.comparisons.subspan(t, 1));
    }
  });

  const Scratch folder;
  const Store store(simulated_store(folder, kAwkward, 300));
  const auto output = open_score_output(
      folder / "table.h5",
      {{}, {}, store.provenance(), store.lift(), [&](Contig contig) { return store.transcripts(contig); }},
      {});
  const auto piece = output->new_piece();
  Block block;
  std::vector<Region> bases;
  for (size_t index = 0; index < store.blocks().size(); ++index) {
    store.read_block(index, block);
    encode_pages(block, store.read_comparison(index, block, 0), {block.contig}, piece->pages);
    output->write(*piece);
    for (const Row& row : block.rows) bases.push_back({block.contig, row.position, row.position});
  }
  output->commit();
  Random(1).shuffle(bases);
  std::vector<Region> chromosomes;
  for (int number = 1; number <= kContigCount; ++number) chromosomes.push_back({contig_number(number)});

  const ScoreTable table(folder / "table.h5");
  for (const std::vector<Region>& regions : {chromosomes, bases}) {
    ScoreTable::Cursor cursor(table);
    ScoredRows rows;
    Entries found;
    for (const Region& region : regions) {
      cursor.read(region, rows);
      for (size_t i = 0; i < rows.rows.size(); ++i) {
        const ScoredRow& row = rows.rows[i];
        ASSERT_TRUE(region.contains(row.position));
        ASSERT_TRUE(i == 0 || std::tie(rows.rows[i - 1].position, rows.rows[i - 1].alt) <=
                                  std::tie(row.position, row.alt));
        for (const TranscriptScore& score : rows.scores_of(row)) {
          const Transcript& transcript = table.transcripts(region.contig)[score.transcript];
          found[key({region.contig, row.position}, row.ref, row.alt, transcript.id)] =
              describe(row.aaref, row.aaalt, row.consequence, transcript.gene, {&score.score, 1});
        }
      }
    }
    EXPECT_TRUE(found == expected);
  }
}

TEST(ScoreTable, FindsRowsAndGapsAcrossTheArraysOfALongChromosome) {
  // Of each 1,000 bases, the first 600 have a row.
  constexpr int32_t kBases = 1'200'000;
  const auto has_row = [](int32_t position) {
    return position > 0 && position < kBases && position % 1000 < 600;
  };
  const auto score_at = [](int32_t position) { return static_cast<Code>(position % 60'001); };
  const Contig contig = contig_number(7);
  Block block{.contig = contig, .placements = {{}}, .set_start = {0, 1}};
  PerTranscript<Code> scores;
  for (int32_t position = 1; position < kBases; ++position) {
    if (!has_row(position)) continue;
    block.rows.push_back({Position(position), 0, Base::a, Base::c, 'K', 'T'});
    scores.by_row.push_back(score_at(position));
  }
  block.own_end = block.rows.size();

  const Scratch folder;
  const std::vector<Transcript> transcripts{
      {.id = "T", .gene = "G", .first = Position(1), .last = Position(kBases)}};
  const auto output = open_score_output(folder / "table.h5",
                                        {.provenance = {.assembly = Assembly::grch38},
                                         .transcripts = [&](Contig) { return std::span(transcripts); }},
                                        {});
  const auto piece = output->new_piece();
  encode_pages(block, scores, {contig}, piece->pages);
  output->write(*piece);
  output->commit();
  ASSERT_TRUE(Hdf5Reader(folder / "table.h5").has(page_array(contig, 1)));

  const ScoreTable table(folder / "table.h5");
  ScoreTable::Cursor cursor(table);
  ScoredRows rows;
  Random random(1);
  for (int32_t position = 1; position < kBases + 2000;
       position = std::max<int32_t>(1, position + random.between(-100, 200))) {
    const Position at(position);
    ASSERT_FALSE(cursor.may_have_rows({contig_number(8), at, at + 50}));
    ASSERT_EQ(cursor.may_have_rows({contig, at, at + 50}), has_row(position) || has_row(position + 50))
        << position;
    cursor.read({contig, at, at}, rows);
    ASSERT_EQ(rows.scores.size(), has_row(position) ? 1U : 0U) << position;
    ASSERT_TRUE(rows.scores.empty() || rows.scores[0].score == score_at(position)) << position;
  }
}

// The most damaging number in some cells, read without the product's parser.
std::optional<double> most_damaging(const Column& column,
                                    const std::map<std::string, std::string_view>& cells) {
  std::optional<double> worst = column.is_frequency ? std::optional(0.0) : std::nullopt;
  for (const std::string& source : column.sources) {
    for (const std::string_view entry : split(cells.at(source), ';')) {
      if (entry.empty() || entry == "." || entry == "-") continue;
      const double value = std::stod(std::string(entry));
      if (!worst || (column.low_is_damaging ? value < *worst : value > *worst)) worst = value;
    }
  }
  return worst;
}

TEST(Store, HoldsRealDbnsfpValuesToTheirStatedPrecisionInEightyBytesARow) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const Path input = reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz");
  const Tally counts =
      ingest({read_feature_file(source_file("configs/features/dbnsfp4.yaml")), {input}, folder / "store.h5"});
  EXPECT_EQ(counts["missense rows"], 28800U);
  EXPECT_LE(std::filesystem::file_size(folder / "store.h5"), 80 * 28800U);

  const Store store(folder / "store.h5");
  std::map<std::string, std::vector<Code>> stored;
  for_each_entry(store,
                 [&](const Block& block, const Row& row, const Placement&, const Transcript& transcript,
                     std::span<const Code> features, const std::vector<Code>&) {
                   stored[key({block.contig, row.position}, row.ref, row.alt, transcript.id)].assign(
                       features.begin(), features.end());
                 });
  const std::vector<std::string> lines = read_lines(input);
  const std::vector<std::string_view> header = split(lines[0], '\t');
  for (size_t line = 1; line < lines.size(); line += 97) {
    const std::vector<std::string_view> row = split(lines[line], '\t');
    std::map<std::string, std::string_view> cells;
    for (size_t i = 0; i < header.size(); ++i) cells[std::string(header[i])] = row[i];
    const std::vector<Code>& codes =
        stored.at(key({*parse_contig(row[0]), *parse_position(row[1])}, *parse_base(row[2]),
                      *parse_base(row[3]), split(cells["Ensembl_transcriptid"], ';')[0]));
    for (size_t i = 0; i < codes.size(); ++i) {
      const Column& column = store.columns().features[i];
      const auto expected = most_damaging(column, cells);
      ASSERT_EQ(column.value(codes[i]).has_value(), expected.has_value()) << column.name << ", line " << line;
      if (!expected) continue;
      ASSERT_NEAR(*column.value(codes[i]), *expected,
                  column.is_frequency ? 1e-3 * *expected : (column.high - column.low) / 60000)
          << column.name << ", line " << line;
    }
  }
}

}  // namespace
}  // namespace metarnn::test
