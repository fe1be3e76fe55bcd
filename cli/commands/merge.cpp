#include "core/io/merge.h"

#include "cli/commands.h"
#include "core/io/store.h"

namespace metarnn::cli {

void add_merge(Command& program) {
  Command command = program.add("merge", "Join score shards, or stores of different chromosomes",
                                "metarnn merge shard1.h5 shard2.h5 shard3.h5 -o scores.h5");
  struct Options {
    std::vector<Path> parts;
    Path output;
    TranscriptRule rule = TranscriptRule::max;
  };
  auto& options = command.storage<Options>();
  command.input("parts", options.parts, "Score tables or stores (.h5), in any order").required();
  command
      .output("-o,--output", options.output, "A table or store (.h5), indexed text (.tsv.gz) or plain text")
      .required();
  command.transcripts(options.rule);
  command.action([&options](const Run& run) {
    run.check_output(options.output.string() + ".tbi");
    const Tally counts = has_format(Hdf5Reader(options.parts[0]), kStoreFormat)
                             ? merge_stores(options.parts, options.output, run.command_line())
                             : merge_tables(options.parts, options.output, options.rule, run.command_line());
    run.summarize(counts, "Wrote " + options.output.string());
  });
}

}  // namespace metarnn::cli
