#include <map>
#include <set>

#include "core/features/plan.h"
#include "core/io/feature_file.h"
#include "core/io/store.h"
#include "core/text.h"
#include "simulate/files.h"
#include "simulate/rows.h"
#include "tests/support/program.h"
#include "tests/support/random_changes.h"

namespace metarnn::simulate {
namespace {

std::vector<std::vector<std::string>> records_of(const std::string& vcf) {
  std::vector<std::vector<std::string>> records;
  for (const std::string& line : test::read_lines(vcf)) {
    const std::vector<std::string_view> cells = split(line, '\t');
    if (!line.starts_with('#')) records.emplace_back(cells.begin(), cells.end());
  }
  return records;
}

TEST(Simulate, EveryTranscriptIsAnOpenReadingFrameWithCanonicalIntrons) {
  const Genome genome({.variants = 60'000, .awkward = true});
  std::set<std::string> seen;
  for (size_t i = 0; i < genome.size(); ++i) {
    const Cluster cluster = genome.cluster(i);
    for (const TranscriptModel& transcript : cluster.transcripts) {
      const std::string protein = test::translated(test::coding_text(cluster, transcript));
      const bool forward = transcript.strand == Strand::forward;
      ASSERT_EQ(transcript.length() % 3, 0);
      ASSERT_EQ(protein[0], 'M');
      ASSERT_EQ(protein.find(kStop), transcript.has_stop ? protein.size() - 1 : std::string::npos);
      for (size_t e = 1; e < transcript.exons.size(); ++e) {
        ASSERT_EQ(cluster.bases(transcript.exons[e - 1].last + 1, 2) +
                      cluster.bases(transcript.exons[e].first - 2, 2),
                  forward ? "GTAG" : "CTAC");
        if (transcript.exons[e].length() == 1) seen.insert("one-base exon");
      }
      seen.insert(forward ? "forward" : "reverse");
      if (transcript.gene != cluster.transcripts[0].gene) seen.insert("second gene");
    }
  }
  EXPECT_EQ(seen.size(), 4U);
}

TEST(Simulate, RowsResembleRealOnes) {
  const Genome genome({.variants = 200'000});
  const std::vector<Column>& columns = store_columns().features;
  const size_t phylop = *find_column(columns, "phyloP100way_vertebrate");
  const size_t gnomad = *find_column(columns, "gnomAD_exomes");
  std::map<Consequence, double> rows;
  double transcripts = 0;
  double observed = 0;
  double lacking_half = 0;
  int repeated_alleles = 0;
  SourceRow last;
  Code conservation = 0;
  for_each_row(genome, [&](const SourceRow& row) {
    if (row.locus == last.locus && row.features[phylop] != conservation)
      ADD_FAILURE() << "a base has two conservations";
    repeated_alleles += row.locus == last.locus && row.alt == last.alt;
    last = row;
    conservation = row.features[phylop];
    ++rows[row.consequence];
    if (row.consequence != Consequence::missense) return;
    transcripts += static_cast<double>(row.transcripts.size());
    observed += row.features[gnomad] > 0;
    lacking_half += std::ranges::count(row.features, kMissingCode) >= 12;
  });
  const double missense = rows[Consequence::missense];
  EXPECT_NEAR(
      missense + rows[Consequence::splice] + rows[Consequence::stop_gained] + rows[Consequence::stop_lost],
      200'000, 6'000);
  EXPECT_EQ(rows.size(), 4U);  // none is synonymous
  EXPECT_NEAR(transcripts / missense, 5, 1);
  EXPECT_NEAR(observed / missense, 0.07, 0.03);
  EXPECT_GT(lacking_half, 500);
  EXPECT_GT(repeated_alleles, 100);
}

TEST(Simulate, AnAllelesTranscriptsNearlyAlwaysShareOneWindow) {
  const test::Scratch folder;
  write_store(Genome({.variants = 200'000}), folder / "store.h5");
  const Store store(folder / "store.h5");
  Block block;
  Planner planner;
  double rows = 0;
  std::set<std::array<size_t, 3>> further_windows;
  for (size_t i = 0; i < store.blocks().size(); ++i) {
    store.read_block(i, block);
    rows += store.blocks()[i].missense_rows;
    for (const auto& other : planner.plan(block).answers.exceptions)
      further_windows.insert({i, other.row, other.value});
  }
  EXPECT_NEAR(1 + static_cast<double>(further_windows.size()) / rows, 1.01, 0.005);
}

TEST(Simulate, TheBuiltInColumnsAreThoseOfTheFeatureFile) {
  EXPECT_EQ(store_columns(), read_feature_file(test::source_file("configs/features/dbnsfp4.yaml")).columns);
}

TEST(Simulate, IngestingTheTextGivesTheSameStore) {
  const test::Scratch folder;
  const Genome genome({.variants = 12'000, .seed = 3, .awkward = true});
  write_dbnsfp(genome, folder / "dbnsfp.tsv.gz");
  write_store(genome, folder / "direct.h5");
  test::run_ok({"ingest", "--features", test::source_file("configs/features/dbnsfp4.yaml"), "-o",
                folder / "ingested.h5", folder / "dbnsfp.tsv.gz"});
  EXPECT_EQ(Store(folder / "ingested.h5").checksum(), Store(folder / "direct.h5").checksum());
}

TEST(Simulate, FilesDependOnTheSeedAndNotOnTheThreads) {
  const test::Scratch folder;
  for (const auto& [name, seed, threads] : {std::array{"a", "1", "1"}, {"b", "1", "3"}, {"c", "2", "1"}}) {
    test::run_ok(
        {"simulate", "--variants", "4000", "--seed", seed, "--threads", threads, "-o", folder / name});
  }
  for (const char* file : {"dbnsfp.tsv.gz", "clinvar.vcf.gz", "sample.vcf.gz"}) {
    EXPECT_TRUE(test::read_bytes(folder.path() / "a" / file) == test::read_bytes(folder.path() / "b" / file))
        << file;
    EXPECT_FALSE(test::read_bytes(folder.path() / "a" / file) == test::read_bytes(folder.path() / "c" / file))
        << file;
  }
}

TEST(Simulate, LabelsHaveThePapersClassBalances) {
  const test::Scratch folder;
  const Tally counts = write_clinvar(Genome({.variants = 200'000}), folder / "clinvar.vcf");
  const auto share = [&](const std::string& kind) {
    const auto pathogenic = static_cast<double>(counts["pathogenic " + kind + " labels"]);
    return pathogenic / (pathogenic + static_cast<double>(counts["benign " + kind + " labels"]));
  };
  EXPECT_NEAR(share("missense"), 0.34, 0.02);
  EXPECT_NEAR(share("in-frame"), 0.66, 0.03);
}

TEST(Simulate, TheSampleHasARecordForTwentyRowsAndUnderOnePercentAreCoding) {
  const test::Scratch folder;
  const Genome genome({.variants = 60'000});
  write_sample(genome, folder / "sample.vcf");
  std::vector<Locus> loci;
  for (const std::vector<std::string>& record : records_of(folder / "sample.vcf")) {
    loci.push_back({*parse_contig(record[0]), *parse_position(record[1])});
  }
  ASSERT_EQ(loci.size(), 3'000U);
  ASSERT_TRUE(std::ranges::is_sorted(loci));
  std::ptrdiff_t in_genes = 0;
  for (size_t i = 0; i < genome.size(); ++i) {
    const Cluster cluster = genome.cluster(i);
    in_genes += std::ranges::upper_bound(loci, Locus{cluster.contig, cluster.last()}) -
                std::ranges::lower_bound(loci, Locus{cluster.contig, cluster.first});
  }
  EXPECT_GT(in_genes, 15);
  EXPECT_LT(in_genes, 30);
}

TEST(Simulate, ASizeOutOfRangeIsRefused) {
  const test::Scratch folder;
  EXPECT_TRUE(test::is_refused({"simulate", "--variants", "5", "-o", folder / "out"}, folder,
                               {"100 to 300,000,000"}));
}

}  // namespace
}  // namespace metarnn::simulate
