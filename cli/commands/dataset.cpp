#include "cli/commands.h"
#include "cli/label_options.h"
#include "core/io/dataset_file.h"

namespace metarnn::cli {

void add_dataset(Command& program) {
  Command command = program.add("dataset", "Join labelled variants to their windows, for training",
                                "metarnn dataset --store store.h5 --labels clinvar.vcf.gz -o data.h5");
  struct Options {
    Path store;
    LabelOptions labels;
    WindowOptions windows;
    Path output;
  };
  auto& options = command.storage<Options>();
  command.input("--store", options.store, "The store, from ingest").required();
  add_label_options(command, options.labels);
  command.option("--kind", options.windows.kind, "Which variants to take");
  command.output("-o,--output", options.output, "The dataset to write").required();
  command.action([&options](const Run& run) {
    const Store store(options.store);
    BuiltDataset built = build_dataset(store, store.fit_preprocessing(), options.labels, options.windows);
    built.provenance.command = run.command_line();
    write_dataset(options.output, built.dataset, built.provenance);
    run.summarize(built.counts, "Wrote " + options.output.string());
  });
}

}  // namespace metarnn::cli
