#include "cli/commands/assoc.h"

namespace metarnn::cli {

void add_assoc_wald(Command& assoc) {
  Command command =
      assoc.add("wald", "Estimate the effects of chosen variants, refitting the model for each",
                "metarnn assoc wald --null null.h5 --genotypes geno.vcf.gz --variants SNP1,SNP2 -o wald.tsv");
  auto& inputs = command.storage<StudyArguments>();
  auto& variants = command.storage<std::vector<std::string>>();
  inputs.declare(command);
  command.option("--variants", variants, "Their ids, or as 17:7675088:C:T")
      .required()
      .comma_separated()
      .value_name("ID,...");
  command.action([&inputs, &variants](const Run& run) {
    TextWriter table(inputs.output);
    Study study = inputs.open();
    inputs.finish(table, study, assoc::write_wald_tests(study.null, *study.genotypes, variants, table), run);
  });
}

}  // namespace metarnn::cli
