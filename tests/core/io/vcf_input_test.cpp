// Rewriting VCF and BCF, with an editor that marks every record whose position is a multiple of a number.
#include "core/io/vcf_input.h"

#include <oneapi/tbb/task_arena.h>

#include "core/error.h"
#include "core/io/bed_file.h"
#include "core/io/bgzf.h"
#include "core/io/htslib.h"
#include "core/random.h"
#include "tests/support/files.h"

namespace metarnn::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string kMeta = "##fileformat=VCFv4.2\n";
const std::string kDeclared = "##INFO=<ID=X,Number=1,Type=String,Description=\"x\">\n";
const std::string kColumns = "#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO";

class Marker final : public InfoEditor {
 public:
  explicit Marker(int every) : every_(every) {}
  void edit(std::span<const VcfSite> sites, std::vector<NewInfo>& added) override {
    for (size_t site = 0; site < sites.size(); ++site) {
      if (sites[site].position % every_ == 0) added.push_back({site, "X=marked"});
    }
  }
  void finish_batch() override {}

 private:
  int every_;
};

struct Request {
  int every = 10;
  const char* regions = nullptr;
  bool write_index = false;
};

// Returns how many records were read and left out.
uint64_t mark(const Path& from, const Path& to, const Request& request = {}) {
  const auto input = VcfInput::open(from);
  VcfOutput output(to, format_of_name(to), request.write_index);
  const RegionSet regions(*parse_regions(request.regions != nullptr ? request.regions : "1"));
  const uint64_t left_out = input->rewrite({{"X", "X_2"},
                                            "old",
                                            {kDeclared.substr(0, kDeclared.size() - 1)},
                                            request.regions != nullptr ? &regions : nullptr,
                                            &output,
                                            [&] { return std::make_unique<Marker>(request.every); }});
  output.commit();
  return left_out;
}

std::string bgzip(std::string_view text, size_t block_text = kBgzfBlockText) {
  std::string blocks;
  for (size_t at = 0; at < text.size(); at += block_text) append_bgzf(text.substr(at, block_text), blocks);
  return blocks + bgzf_end_block();
}

std::string marked_text(const Scratch& folder, std::string_view text) {
  mark(folder.write("in.vcf", text), folder / "out.vcf");
  return read_bytes(folder / "out.vcf");
}

// A file, and what marking it must give.
struct Example {
  std::string before;
  std::string after;
};

Example example(int records, int samples, int every) {
  Random random(1);
  std::string names = "\tFORMAT";
  for (int sample = 0; sample < samples; ++sample) names += "\tS" + std::to_string(sample);
  Example file{kMeta + kColumns + names + '\n', kMeta + kDeclared + kColumns + names + '\n'};
  for (int position = 1; position <= records; ++position) {
    const std::string start = fmt::format("1\t{}\t.\tA\tC\t.\t.\tDP={}", position, random.bits() % 100000);
    std::string rest = "\tGT";
    for (int sample = 0; sample < samples; ++sample) rest += sample % 17 == position % 17 ? "\t0/1" : "\t0/0";
    file.before.append(start).append(rest) += '\n';
    file.after.append(start).append(position % every == 0 ? ";X=marked" : "").append(rest) += '\n';
  }
  return file;
}

// Through htslib, whatever the format.
std::vector<std::string> records_of(const Path& path) {
  VcfRecordReader reader(path);
  const auto record = new_record();
  std::vector<std::string> lines;
  for (KString line; reader.next(*record); lines.emplace_back(line.view())) {
    vcf_format(&reader.header(), record.get(), ks_clear(line.get()));
  }
  return lines;
}

TEST(VcfInput, OnlyTheInfoColumnChanges) {
  const Scratch folder;
  EXPECT_EQ(marked_text(folder, kMeta + kColumns +
                                    "\n1\t10\t.\ta\tc\t1.500\t.\t.\n\n"
                                    "1\t20\t.\tA\tC\t.\t.\tA=1;\tanything\tat all \n"
                                    "1\t21\tX=1\tA\tC\t.\t.\tXX=1;AX=2\n"
                                    "1\t30\t.\tA\tC\t.\t.\t"),
            kMeta + kDeclared + kColumns +
                "\n1\t10\t.\ta\tc\t1.500\t.\tX=marked\n\n"
                "1\t20\t.\tA\tC\t.\t.\tA=1;X=marked;\tanything\tat all \n"
                "1\t21\tX=1\tA\tC\t.\t.\tXX=1;AX=2\n"
                "1\t30\t.\tA\tC\t.\t.\tX=marked");
}

TEST(VcfInput, CrlfIsKeptAndAByteOrderMarkIsDropped) {
  const Scratch folder;
  const std::string declared = kDeclared.substr(0, kDeclared.size() - 1);
  EXPECT_EQ(
      marked_text(folder,
                  "\xef\xbb\xbf##fileformat=VCFv4.2\r\n" + kColumns + "\r\n1\t10\t.\tA\tC\t.\t.\tA\r\n"),
      "##fileformat=VCFv4.2\r\n" + declared + "\r\n" + kColumns + "\r\n1\t10\t.\tA\tC\t.\t.\tA;X=marked\r\n");
}

TEST(VcfInput, OldFieldsAndTheirHeaderLinesAreReplaced) {
  const Scratch folder;
  const std::string old_lines =
      "##INFO=<ID=X,Number=1,Type=Integer,Description=\"a\">\n##old=1\n"
      "##INFO=<ID=X_2,Number=0,Type=Flag,Description=\"b\">\n";
  const std::string expected = "1\t10\t.\tA\tC\t.\t.\tA;B;X=marked\n1\t11\t.\tA\tC\t.\t.\t.\n";
  const std::string text =
      kMeta + old_lines + kColumns + "\n1\t10\t.\tA\tC\t.\t.\tA;X=1;B\n1\t11\t.\tA\tC\t.\t.\tX=1;X_2\n";
  EXPECT_EQ(marked_text(folder, text), kMeta + kDeclared + kColumns + '\n' + expected);

  mark(folder / "in.vcf", folder / "first.bcf", {.every = 11});
  mark(folder / "first.bcf", folder / "second.bcf");
  const auto records = records_of(folder / "second.bcf");
  EXPECT_EQ(records.at(0) + records.at(1), expected);
}

TEST(VcfInput, BlocksOfAnySizeGiveTheSameText) {
  const Scratch folder;
  for (const int every : {3, 2500}) {
    const Example file = example(40'000, 8, every);
    for (const size_t block_text : {size_t{997}, kBgzfBlockText}) {
      mark(folder.write("in.vcf.gz", bgzip(file.before, block_text)), folder / "out.vcf.gz", {every});
      EXPECT_TRUE(read_text(folder / "out.vcf.gz") == file.after) << every << ' ' << block_text;
    }
  }
}

TEST(VcfInput, LinesLongerThanAChunkPassWhole) {
  const Scratch folder;
  for (const int samples : {100'000, 300'000}) {
    const Example file = example(3, samples, 2);
    for (const std::string& stored : {file.before, bgzip(file.before)}) {
      mark(folder.write("in", stored), folder / "out.vcf.gz", {2});
      EXPECT_TRUE(read_text(folder / "out.vcf.gz") == file.after) << samples;
    }
  }
}

TEST(VcfInput, UntouchedBlocksAreCopiedAsTheyCame) {
  const Scratch folder;
  const Example file = example(2000, 8, 2000);
  mark(folder.write("in.vcf.gz", bgzip(file.before, 5000)), folder / "out.vcf.gz", {2000});
  std::string middle_block;
  append_bgzf(file.before.substr(50'000, 5000), middle_block);
  EXPECT_NE(read_bytes(folder / "out.vcf.gz").find(middle_block), std::string::npos);
}

TEST(VcfInput, TheBytesDoNotDependOnTheThreads) {
  const Scratch folder;
  const std::string input = folder.write("in.vcf.gz", bgzip(example(60'000, 8, 700).before));
  tbb::task_arena(1).execute([&] { mark(input, folder / "one.vcf.gz", {700}); });
  tbb::task_arena(4).execute([&] { mark(input, folder / "four.vcf.gz", {700}); });
  EXPECT_TRUE(read_bytes(folder / "one.vcf.gz") == read_bytes(folder / "four.vcf.gz"));
}

TEST(VcfInput, TextWithUndeclaredContigsAndTagsBecomesBcfAndComesBack) {
  const Scratch folder;
  const Example file = example(3000, 3, 10);
  const auto expected = records_of(folder.write("expected.vcf", file.after));
  mark(folder.write("in.vcf", file.before), folder / "out.bcf");
  EXPECT_TRUE(records_of(folder / "out.bcf") == expected);
  mark(folder / "out.bcf", folder / "back.vcf");
  EXPECT_TRUE(records_of(folder / "back.vcf") == expected);
}

TEST(VcfInput, RegionsGiveTheSameRecordsWithAndWithoutAnIndex) {
  const Scratch folder;
  std::string text = kMeta + "##INFO=<ID=END,Number=1,Type=Integer,Description=\"e\">\n" + kColumns +
                     "\nchr1\t5\t.\tA\t<DEL>\t.\t.\tEND=300000\n";
  for (const char* contig : {"chr1", "chr2"}) {
    for (int position = 101; position < 2'000'000; position += 100) {
      text += fmt::format("{}\t{}\t.\tAC\tA\t.\t.\t.\n", contig, position);
    }
  }
  const std::string input = folder.write("in.vcf", text);
  const Request regions{.regions = "2:1,999,900-,1:200,002-200,101,1:200101,X"};
  const std::vector<std::string> expected{
      "chr1\t5\t.\tA\t<DEL>\t.\t.\tEND=300000\n", "chr1\t200001\t.\tAC\tA\t.\t.\t.\n",
      "chr1\t200101\t.\tAC\tA\t.\t.\t.\n", "chr2\t1999901\t.\tAC\tA\t.\t.\t.\n"};
  for (const char* name : {"sorted.vcf.gz", "sorted.bcf"}) {
    for (const bool indexed : {true, false}) {
      mark(input, folder / name, {.write_index = indexed});
      const uint64_t left_out = mark(folder / name, folder / "part.vcf.gz", regions);
      EXPECT_EQ(records_of(folder / "part.vcf.gz"), expected) << name << indexed;
      EXPECT_EQ(left_out == 2 * 19'999 - 3, !indexed) << name << left_out;
    }
  }
}

TEST(VcfInput, UnsortedRecordsCannotBeIndexed) {
  const Scratch folder;
  const std::string input =
      folder.write("in.vcf", kMeta + kColumns + "\n1\t20\t.\tA\tC\t.\t.\t.\n1\t10\t.\tA\tC\t.\t.\t.\n");
  for (const char* name : {"out.vcf.gz", "out.bcf"}) {
    EXPECT_THAT(input_error([&] { mark(input, folder / name, {.write_index = true}); }),
                HasSubstr("not sorted"));
  }
  EXPECT_EQ(folder.files(), std::vector<std::string>{"in.vcf"});
}

TEST(VcfInput, CutOrDamagedFilesAreRefusedAndLeaveNoOutput) {
  const Scratch folder;
  const std::string text = example(5000, 3, 10).before;
  mark(folder.write("in", text), folder / "in.bcf");
  for (const std::string& whole : {bgzip(text), read_bytes(folder / "in.bcf")}) {
    std::string flipped = whole;
    flipped[whole.size() * 3 / 4] ^= 0x55;
    for (const std::string& stored : {whole.substr(0, whole.size() - bgzf_end_block().size()),
                                      whole.substr(0, whole.size() / 2), flipped}) {
      EXPECT_THAT(input_error([&] { mark(folder.write("in", stored), folder / "out.vcf"); }),
                  HasSubstr("Copy or download it again"));
    }
  }
  EXPECT_THAT(
      input_error([&] { mark(folder.write("in", text.substr(0, text.size() - 5)), folder / "out.vcf"); }),
      AllOf(HasSubstr("line 5002"), HasSubstr("cut short")));
  EXPECT_EQ(folder.files(), (std::vector<std::string>{"in", "in.bcf"}));
}

TEST(VcfInput, MalformedTextIsRefusedWithItsLineAndCause) {
  const Scratch folder;
  const std::string header = kMeta + kColumns + '\n';
  const auto error = [&](const std::string& text) { return input_error([&] { marked_text(folder, text); }); };
  EXPECT_THAT(error(""), HasSubstr("is empty"));
  EXPECT_THAT(error(kMeta), HasSubstr("no #CHROM line"));
  EXPECT_THAT(error("chr,pos\n1,10\n"), HasSubstr("line 1: 'chr,pos' comes before any #CHROM"));
  EXPECT_THAT(error(kMeta + "#CHROM POS ID\n"), HasSubstr("line 2: must name the columns"));
  EXPECT_THAT(error("##fileformat=VCFv4.2\r" + kColumns + '\r'), HasSubstr("carriage return"));
  EXPECT_THAT(error(header + "1 10 . A C . . .\n"), AllOf(HasSubstr("line 3"), HasSubstr("tabs")));
  EXPECT_THAT(error(header + "1\t1e5\t.\tA\tC\t.\t.\t.\n"),
              AllOf(HasSubstr("line 3"), HasSubstr("POS '1e5'")));
  EXPECT_THAT(error(header + header), AllOf(HasSubstr("line 3"), HasSubstr("header line among the records")));
}

TEST(BedFile, CountsFromZeroAndSkipsTitles) {
  const Scratch folder;
  const auto regions = read_bed(folder.write("a.bed", "track name=a\r\n# note\r\nchr2 9\t10\tgene\r\n\r\n"));
  ASSERT_EQ(regions.size(), 1);
  EXPECT_EQ(regions[0].contig, contig_number(2));
  EXPECT_EQ(regions[0].first, Position(10));
  EXPECT_EQ(regions[0].last, Position(10));
  EXPECT_THAT(input_error([&] { read_bed(folder.write("b.bed", "1\t10\n")); }), HasSubstr("line 1"));
}

}  // namespace
}  // namespace metarnn::test
