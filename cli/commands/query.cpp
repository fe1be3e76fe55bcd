#include "infer/annotation/query.h"

#include "cli/commands.h"
#include "core/error.h"
#include "core/io/text_writer.h"
#include "core/text.h"
#include "infer/annotation/table_lookup.h"

namespace metarnn::cli {
namespace {

struct Options {
  Path table;
  std::vector<std::string> questions;
  std::optional<Assembly> assembly;
  TranscriptRule rule = TranscriptRule::max;
  Path output = "-";
};

void query(const Options& options, const Run& run) {
  const ScoreTable table(options.table);
  TextWriter output(options.output);
  output.write(kScoreTextHeader);
  const Assembly assembly = options.assembly.value_or(table.assembly());
  TableQuery answers(table, assembly, options.rule, [&](std::string_view lines) { output.write(lines); });
  std::vector<std::string> notes;
  for (const std::string& question : options.questions) {
    if (const std::string reason = answers.answer(question); !reason.empty()) {
      notes.push_back(fmt::format("{} has no score on {}: {}", quote(question), name(assembly), reason));
    }
  }
  output.commit();
  for (const std::string& note : notes) run.say(note);
  if (const std::string gaps = notes.empty() ? "" : coverage_note(table); !gaps.empty()) run.say(gaps);
}

}  // namespace

void add_query(Command& program) {
  Command command = program.add("query", "Print the scores of a variant, a region or a gene",
                                "metarnn query --table scores.h5 17:7675088:C:T");
  auto& options = command.storage<Options>();
  command.option("question", options.questions, "17:7675088:C:T, 17:7675000-7676000, a gene or a transcript")
      .value_name("VARIANT|REGION|GENE")
      .required();
  command.input("--table", options.table, "The score table that `metarnn score` wrote").required();
  command.option("--assembly", options.assembly,
                 "Of the positions asked and printed (default: the table's own)");
  command.transcripts(options.rule);
  command.output("-o,--output", options.output, "Where the lines go");
  command.action([&options](const Run& run) { query(options, run); });
}

}  // namespace metarnn::cli
