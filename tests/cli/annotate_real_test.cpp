// Real callers' files, annotated with the published scores of eleven genes.
#include <array>
#include <map>

#include "core/text.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

// Returns the table's path.
std::string write_published_table(const Scratch& folder) {
  const std::string features =
      folder.write("features.yaml",
                   "features:\n  - {name: SIFT_score, range: [0, 1], damaging: low}\n"
                   "comparisons:\n  - {name: MetaRNN_score, range: [0, 1], damaging: high}\n");
  run_ok({"ingest", "--features", features, "-o", folder / "store.h5",
          reference_file("dbnsfp/dbNSFP4.2a_11genes.tsv.gz")});
  run_ok({"score", "--store", folder / "store.h5", "--column", "MetaRNN_score", "-o", folder / "scores.h5"});
  return folder / "scores.h5";
}

std::string without_our_additions(std::string_view text) {
  std::string original;
  for (size_t at = 0; (at = text.find("METARNN")) != std::string_view::npos;) {
    const size_t line = text.rfind('\n', at) + 1;
    if (text[line] == '#') {
      original += text.substr(0, line);
      text.remove_prefix(text.find('\n', at) + 1);
    } else {
      original +=
          text[at - 1] == ';' ? std::string(text.substr(0, at - 1)) : std::string(text.substr(0, at)) + '.';
      text.remove_prefix(text.find_first_of("\t\n", at));
    }
  }
  return original.append(text);
}

std::string_view info_value(std::string_view info, const std::string& key) {
  for (const std::string_view field : split(info, ';')) {
    if (field.starts_with(key + '=')) return field.substr(key.size() + 1);
  }
  return "";
}

TEST(AnnotateRealFiles, EveryFileButTheNcbi36OnePassesWhole) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string table = write_published_table(folder);
  int passed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(reference_file("vcf"))) {
    const std::string path = entry.path().string();
    if (!path.ends_with(".vcf") && !path.ends_with(".vcf.gz")) continue;
    std::vector<std::string> command{"annotate", "--table", table, path, "-o", folder / "out.vcf.gz"};
    if (path.find("pilot") != std::string::npos) {
      EXPECT_TRUE(is_refused(command, folder, {"b36", "neither GRCh38 nor GRCh37"}));
      continue;
    }
    if (path.find("hts-specs") != std::string::npos) command.insert(command.end(), {"--assembly", "GRCh37"});
    run_ok(command);
    EXPECT_TRUE(without_our_additions(read_text(folder / "out.vcf.gz")) == read_text(path)) << path;
    ++passed;
  }
  EXPECT_EQ(passed, 30);
}

TEST(AnnotateRealFiles, ScoresEqualTheTextTablesAndNotesAgreeWithClinVarsConsequences) {
  SKIP_WITHOUT_REFERENCE_DATA();
  const Scratch folder;
  const std::string table = write_published_table(folder);
  const std::string text = run_ok({"score", "--store", folder / "store.h5", "--column", "MetaRNN_score"}).out;
  std::map<std::array<std::string_view, 4>, std::string_view> listed;
  for (const std::string_view line : split(trim(text), '\n')) {
    const auto cells = split(line, '\t');
    listed[{cells[0], cells[1], cells[2], cells[3]}] = cells[8];
  }

  const std::map<std::string_view, std::string_view> terms{
      {"synonymous", "synonymous"}, {"stop", "nonsense"}, {"frameshift", "frameshift"}};
  std::map<std::string_view, std::array<int, 2>> agreement;  // disagreeing, agreeing
  int scored = 0;
  const std::string annotated =
      run_ok({"annotate", "--table", table, reference_file("labels/clinvar_2020-08_GRCh38_11genes.vcf.gz")})
          .out;
  for (const std::string_view line : split(trim(annotated), '\n')) {
    if (line[0] == '#') continue;
    const auto cells = split(line, '\t');
    const std::string_view score = info_value(cells[7], "METARNN");
    EXPECT_EQ(score, (listed[{cells[0], cells[1], cells[3], cells[4]}])) << line;
    scored += score.empty() ? 0 : 1;
    const std::string_view note = info_value(cells[7], "METARNN_NOTE");
    const std::string_view consequences = info_value(cells[7], "MC");
    EXPECT_NE(note, "ref_mismatch") << line;
    if (terms.contains(note) && !consequences.empty()) {
      ++agreement[note][consequences.find(terms.at(note)) != std::string_view::npos ? 1 : 0];
    }
  }
  EXPECT_GT(scored, 500);
  for (const auto& [note, term] : terms) EXPECT_GT(agreement[note][1], 10 * (agreement[note][0] + 1)) << note;
}

}  // namespace
}  // namespace metarnn::test
