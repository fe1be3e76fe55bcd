#include "assoc/gene_groups.h"
#include "cli/commands/assoc.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  Path annotated;
  assoc::GroupOptions options;
  Path output = "-";
};

}  // namespace

void add_assoc_groups(Command& assoc) {
  Command command =
      assoc.add("groups", "Make a set for each gene of an annotated VCF, with scores as weights",
                "metarnn assoc groups annotated.vcf.gz -o groups.tsv");
  auto& arguments = command.storage<Arguments>();
  command.input("annotated", arguments.annotated, "A VCF or BCF from metarnn annotate").required();
  command.option("--min-score", arguments.options.least_score, "Leave out alleles that score lower")
      .range(0, 1);
  command
      .option("--lof", arguments.options.truncating_weight,
              "The weight of stops and frameshifts; 0 leaves them out")
      .range(0, 1000);
  command.option("--tag", arguments.options.tag, "The --tag that annotate was given");
  command.output("-o,--output", arguments.output, "The group file");
  command.action([&arguments](const Run& run) {
    TextWriter groups(arguments.output);
    const Tally counts = assoc::write_gene_groups(arguments.annotated, arguments.options, groups);
    groups.commit();
    run.summarize(counts, "Wrote the groups");
  });
}

}  // namespace metarnn::cli
