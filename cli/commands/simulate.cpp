#include <fmt/core.h>

#include "cli/commands.h"
#include "core/io/output_file.h"
#include "simulate/cohort.h"
#include "simulate/files.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  simulate::Options genome;
  simulate::LabelCounts labels;
  simulate::CohortOptions cohort;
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
  if (arguments.cohort.people > 0) counts.add(write_cohort(genome, arguments.cohort, folder));
  run.summarize(counts, fmt::format("Wrote a simulated genome to {}", folder.string()));
}

void add_cohort_options(Command& command, simulate::CohortOptions& cohort) {
  const Option people =
      command.option("--people", cohort.people, "Also write a study of this many people in families")
          .range(0, 1e6);
  command.option("--variants-per-codon", cohort.variants_per_codon, "The study's coding variants")
      .range(0.001, 3)
      .needs(people);
  command.option("--traits", cohort.traits, "The study's traits, each a measurement and a disease")
      .range(1, 200)
      .needs(people);
  command.option("--causal-genes", cohort.causal_genes, "Genes whose pathogenic variants act on each trait")
      .needs(people);
  command.option("--effect", cohort.effect, "Of a pathogenic allele, in standard deviations")
      .range(-10, 10)
      .needs(people);
  command.option("--cases", cohort.cases, "The share of people who have each disease")
      .range(0.001, 0.999)
      .needs(people);
  command.flag("--plink", cohort.plink, "Write cohort.bed in place of cohort.vcf.gz").needs(people);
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
  add_cohort_options(command, arguments.cohort);
  command.output("-o,--output", arguments.folder, "The folder to write to").required().value_name("DIR");
  command.action([&arguments](const Run& run) { run_simulate(arguments, run); });
}

}  // namespace metarnn::cli
