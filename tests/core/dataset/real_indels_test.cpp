// Real indels in real genes. The rows of these genes have no stop codons and no splice sites.
#include <map>

#include "core/dataset/indel_classifier.h"
#include "core/text.h"
#include "tests/support/program.h"

namespace metarnn {
namespace {

class RealIndels : public testing::Test {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_REFERENCE_DATA();
    test::run_ok({"ingest", "--features", test::source_file("configs/features/dbnsfp4.yaml"), "-o",
                  scratch_ / "store.h5", test::reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz")});
    classifier_.emplace(store_.emplace(scratch_ / "store.h5"));
  }

  test::Scratch scratch_;
  std::optional<Store> store_;
  std::optional<IndelClassifier> classifier_;
};

// The numbers in "E101_V102del".
std::pair<int, int> residues_of(const std::string& change) {
  const size_t second = change.find('_');
  return {std::stoi(change.substr(1)),
          std::stoi(change.substr(second == std::string::npos ? 1 : second + 2))};
}

TEST_F(RealIndels, TheListedOnesLandOnTheirListedResiduesOnBothAssemblies) {
  const std::vector<std::string> lines =
      test::read_lines(test::reference_file("labels/indels_MSH2_PTEN.tsv"));
  ASSERT_EQ(lines.size(), 22U);
  for (const std::string& line : std::span(lines).subspan(1)) {
    SCOPED_TRACE(line);
    const std::vector<std::string_view> cells = split(line, '\t');
    Variant variant = *parse_variant(cells[0]);
    const ClassifiedIndel indel = classifier_->classify(variant, Assembly::grch38);
    ASSERT_EQ(indel.effect, IndelEffect::in_frame);
    const std::string& change = indel.transcripts.at(0).change.protein_change;
    // For an insertion the list gives two residues on each side, where HGVS gives one.
    const int wider = cells[3] == "insertion" ? 1 : 0;
    EXPECT_EQ(residues_of(change).first - wider, parse_integer(cells[4]));
    EXPECT_EQ(residues_of(change).second + wider, parse_integer(cells[5]));

    variant.locus.position = variant.locus.position + (cells[1] == "MSH2" ? 227'139 : 1'759'757);
    EXPECT_EQ(classifier_->classify(variant, Assembly::grch37).transcripts.at(0).change.protein_change,
              change);
  }
}

TEST_F(RealIndels, ClinVarsInFrameRecordsGetTheirResiduesAndItsFrameshiftsAreNamed) {
  std::vector<std::string> changes;
  std::map<std::string, std::map<IndelEffect, int>> by_term;
  for (const std::string& line :
       test::read_lines(test::reference_file("labels/clinvar_2020-08_GRCh38_11genes.vcf.gz"))) {
    if (line.starts_with('#')) continue;
    const std::vector<std::string_view> cells = split(line, '\t');
    const auto variant =
        make_variant({*parse_contig(cells[0]), *parse_position(cells[1])}, cells[3], cells[4]);
    if (!variant || variant->is_snv()) continue;
    const ClassifiedIndel indel = classifier_->classify(*variant, Assembly::grch38);
    if (indel.effect == IndelEffect::in_frame) changes.push_back(indel.transcripts[0].change.protein_change);
    for (const char* term : {"frameshift_variant", "inframe_"}) {
      if (line.find(term) != std::string::npos) ++by_term[term][indel.effect];
    }
  }
  // From editing and translating each whole coding sequence, apart from this code.
  EXPECT_EQ(join(changes, " "),
            "A2_E7dup R21L G71del L94del E101_V102del E188_L190del L191del Q344_W345insL P349R "
            "E561_E562delinsVL E572I N596del S755_T756insK I865del S10del I33del Y76del K102dup M199del "
            "V351del E353del G12E");
  // The three outside lie in PTEN's upstream extension and in an exon of HRAS, where the file has no rows.
  using Counts = std::map<IndelEffect, int>;
  EXPECT_EQ(by_term["frameshift_variant"],
            (Counts{{IndelEffect::frameshift, 297}, {IndelEffect::outside, 2}}));
  EXPECT_EQ(by_term["inframe_"],
            (Counts{{IndelEffect::in_frame, 15}, {IndelEffect::too_long, 1}, {IndelEffect::outside, 1}}));
}

}  // namespace
}  // namespace metarnn
