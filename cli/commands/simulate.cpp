#include <fmt/core.h>

#include "cli/commands.h"
#include "core/io/output_file.h"
#include "simulate/files.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  simulate::Options genome;
  simulate::LabelCounts labels;
  bool store = false;
  Path folder;
};

void run_simulate(const Arguments& arguments, const Run& run) {
  const simulate::Genome genome(arguments.genome);
  const Path& folder = arguments.folder;
  make_output_folder(folder);
  Tally counts = arguments.store ? write_store(genome, folder / "store.h5", kBlockRows, run.command_line())
                                 : write_dbnsfp(genome, folder / "dbnsfp.tsv.gz");
  counts.add(write_clinvar(genome, folder / "clinvar.vcf.gz", arguments.labels));
  counts.add(write_sample(genome, folder / "sample.vcf.gz"));
  run.summarize(counts, fmt::format("Wrote a simulated genome to {}", folder.string()));
}

}  // namespace

void add_simulate(Command& program) {
  Command command =
      program.add("simulate", "Make up genes, annotations, labels and a sample, to try things on",
                  "metarnn simulate --variants 100000 --seed 1 -o simulated");
  auto& arguments = command.storage<Arguments>();
  command.option("--variants", arguments.genome.variants, "About how many rows of annotations");
  command.option("--seed", arguments.genome.seed, "The same seed gives the same files");
  command.flag("--store", arguments.store, "Write store.h5 in place of dbnsfp.tsv.gz");
  command.option("--missense-labels", arguments.labels.missense,
                 "Classified missense variants (default: a tenth of the variants, 100,000 at most)");
  command.option("--indel-labels", arguments.labels.indels,
                 "Classified in-frame indels (default: a fiftieth of the variants, 20,000 at most)");
  command.flag("--awkward", arguments.genome.awkward,
               "Make rare cases common: tiny exons, overlapping genes, differences between assemblies");
  command.output("-o,--output", arguments.folder, "The folder to write to").required().value_name("DIR");
  command.action([&arguments](const Run& run) { run_simulate(arguments, run); });
}

}  // namespace metarnn::cli
