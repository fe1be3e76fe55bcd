#include "cli/commands.h"
#include "cli/feature_files.h"
#include "core/io/add_columns.h"

namespace metarnn::cli {

void add_add(Command& program) {
  Command command = program.add(
      "add", "Copy a store with your own columns joined to it",
      "metarnn add --store store.h5 --from constraint.tsv --features constraint.yaml -o store2.h5");
  struct Options {
    Path features;
    std::string key;
    AddRequest request;
  };
  auto& options = command.storage<Options>();
  command.input("--store", options.request.store, "The store to copy").required();
  command.input("--from", options.request.table, "A table with chr, pos, ref and alt; chr and pos; or gene")
      .required();
  command.input("--features", options.features, "A feature file that lists the new columns").required();
  command.option("--by", options.key, "What to join on (default: the finest that the table has)")
      .choices({"allele", "position", "gene"});
  command.option("--assembly", options.request.assembly, "The table's assembly, unless a file names it");
  command.output("-o,--output", options.request.output, "The store to write").required();
  command.action([&options](const Run& run) {
    AddRequest& request = options.request;
    request.features = load_feature_file(options.features);
    if (options.key == "allele") request.key = JoinKey::allele;
    if (options.key == "position") request.key = JoinKey::position;
    if (options.key == "gene") request.key = JoinKey::gene;
    request.command = run.command_line();
    run.summarize(add_columns(request), "Wrote " + request.output.string());
  });
}

}  // namespace metarnn::cli
