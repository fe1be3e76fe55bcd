// A cut input, a full disk and a kill all end in failure, and leave an earlier output as it was.
#include <csignal>

#include "core/text.h"
#include "tests/support/models.h"
#include "tests/support/program.h"

namespace metarnn::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Arguments = std::vector<std::string>;

class Interruption : public testing::Test {
 protected:
  Interruption() {
    run_ok({"simulate", "--variants", "4000", "-o", in_.path()});
    run_ok({"ingest", "--features", "dbnsfp4", in_ / "dbnsfp.tsv.gz", "-o", store_});
  }

  // Runs `arguments -o NAME` over an earlier file of that name, which must be all that is left.
  Outcome run_over_old_output(Arguments arguments, const std::string& name) const {
    const Scratch out;
    arguments.insert(arguments.end(), {"-o", out.write(name, "earlier")});
    Outcome outcome = run_command(arguments);
    EXPECT_THAT(out.files(), ElementsAre(name)) << join(arguments, " ");
    EXPECT_EQ(read_bytes(out / name), "earlier");
    return outcome;
  }

  Scratch in_;
  std::string store_ = in_ / "store.h5";
};

TEST_F(Interruption, BgzfThatIsCutAnywhereIsRefused) {
  constexpr size_t kEndBlock = 28;
  for (const auto& [name, command] : std::vector<std::pair<std::string, Arguments>>{
           {"dbnsfp.tsv.gz", {program_path(), "ingest", "--features", "dbnsfp4"}},
           {"clinvar.vcf.gz", {program_path(), "dataset", "--store", store_, "--labels"}}}) {
    const std::string bytes = read_bytes(in_ / name);
    for (const size_t size : {size_t{10}, bytes.size() / 2, bytes.size() - kEndBlock, bytes.size() - 1}) {
      Arguments arguments = command;
      arguments.push_back(in_.write("cut.gz", bytes.substr(0, size)));
      const Outcome outcome = run_over_old_output(arguments, "out.h5");
      EXPECT_EQ(outcome.status, 2) << name << ' ' << size;
      EXPECT_THAT(outcome.err, HasSubstr("cut short"));
    }
  }
}

TEST_F(Interruption, AFullDiskFailsEveryWriterWhetherEarlyOrAtTheLastByte) {
  const std::string model = random_model_file(in_, store_);
  const Arguments score{"score", "--store", store_, "--model", model};
  for (const auto& [name, command] : std::vector<std::pair<std::string, Arguments>>{
           {"out.h5", {"ingest", "--features", "dbnsfp4", in_ / "dbnsfp.tsv.gz"}},
           {"out.h5", {"dataset", "--store", store_, "--labels", in_ / "clinvar.vcf.gz"}},
           {"out.h5", score},
           {"out.tsv", score},
           {"out.tsv.gz", score}}) {
    const Scratch whole;
    Arguments arguments = command;
    arguments.insert(arguments.end(), {"-o", whole / name});
    run_ok(arguments);
    for (const size_t room : {size_t{1000}, std::filesystem::file_size(whole / name) - 1}) {
      // A limit on file size fails a write as a full disk does.
      arguments = command;
      arguments.insert(arguments.begin(), {"prlimit", "--fsize=" + std::to_string(room), program_path()});
      const Outcome outcome = run_over_old_output(arguments, name);
      EXPECT_EQ(outcome.status, 1) << command[0] << ' ' << name << ' ' << room;
      EXPECT_THAT(outcome.err, HasSubstr(name + ": cannot write"));
    }
  }
  const Outcome to_full_device = run_command(
      {"sh", "-c", "\"$@\" >/dev/full", "sh", program_path(), "score", "--store", store_, "--model", model});
  EXPECT_EQ(to_full_device.status, 1);
  EXPECT_THAT(to_full_device.err, HasSubstr("No space left"));
}

// Feeds a command through a pipe that stays open, and signals it once it has begun its output.
constexpr const char* kSignalMidway = R"(
  signal=$1 rows=$2; shift 2
  output=${*: -1}
  mkfifo "$rows.$signal" && exec 3<>"$rows.$signal"
  "$@" <&3 & command=$!
  timeout 30 cat "$rows" >&3
  for _ in {1..3000}; do compgen -G "${output%/*}/.*.partial" >/dev/null && break; sleep 0.01; done
  kill -s "$signal" $command
  wait $command
)";

TEST_F(Interruption, AKillLeavesTheEarlierOutputWhole) {
  const std::string rows = in_.write("rows.tsv", read_text(in_ / "dbnsfp.tsv.gz"));
  const auto ingest_until = [&](const char* signal) {
    return Arguments{"bash",         "-c",     kSignalMidway, "bash",    signal, rows,
                     program_path(), "ingest", "--features",  "dbnsfp4", "-"};
  };
  EXPECT_EQ(run_over_old_output(ingest_until("TERM"), "out.h5").status, 128 + SIGTERM);

  // No program can tidy up after SIGKILL. What is left is hidden, and is not a store.
  const Scratch out;
  Arguments arguments = ingest_until("KILL");
  arguments.insert(arguments.end(), {"-o", out.write("out.h5", "earlier")});
  EXPECT_EQ(run_command(arguments).status, 128 + SIGKILL);
  EXPECT_EQ(read_bytes(out / "out.h5"), "earlier");
  ASSERT_THAT(out.files(), ElementsAre(testing::EndsWith(".partial"), "out.h5"));
  EXPECT_EQ(run_metarnn({"score", "--store", out / out.files()[0], "--column", "REVEL_score"}).status, 2);
}

}  // namespace
}  // namespace metarnn::test
