#include "core/io/ingest.h"

#include "cli/commands.h"
#include "cli/feature_files.h"

namespace metarnn::cli {

void add_ingest(Command& program) {
  Command command = program.add("ingest", "Read dbNSFP, or a table of annotated SNVs, into a store",
                                "metarnn ingest --features dbnsfp4 -o store.h5 dbNSFP4.3a_variant.chr*.gz");
  struct Options {
    Path features;
    IngestRequest request;
  };
  auto& options = command.storage<Options>();
  command.input("files", options.request.inputs, "Plain, gzip or BGZF; chromosomes in any order").required();
  command.input("--features", options.features, "A feature file, or the name of a shipped one").required();
  command.output("-o,--output", options.request.output, "The store to write").required();
  command.option("--source", options.request.provenance.source,
                 "The source's release (default: from the file name)");
  command.action([&options](const Run& run) {
    IngestRequest& request = options.request;
    request.features = load_feature_file(options.features);
    request.advice = [&](const TableLayout& layout) { return advise_on_features(options.features, layout); };
    request.provenance.command = run.command_line();
    run.summarize(ingest(request), "Wrote " + request.output.string());
  });
}

}  // namespace metarnn::cli
