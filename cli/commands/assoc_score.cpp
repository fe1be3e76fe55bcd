#include "assoc/saddlepoint.h"
#include "cli/commands/assoc.h"

namespace metarnn::cli {

void add_assoc_score(Command& assoc) {
  Command command = assoc.add("score", "Test each variant with a score test",
                              "metarnn assoc score --null null.h5 --genotypes geno.vcf.gz -o score.tsv");
  auto& inputs = command.storage<StudyArguments>();
  auto& limits = command.storage<FilterArguments>();
  inputs.declare(command);
  limits.declare(command, "0.5");
  command.action([&inputs, &limits](const Run& run) {
    const assoc::VariantFilter filter = limits.over({});
    TextWriter table(inputs.output);
    Study study = inputs.open();
    if (assoc::is_skewed(study.null.cohort.observations, study.null.fit)) {
      run.say("The trait is unbalanced or a count, so PVAL is saddlepoint-corrected");
    }
    inputs.finish(table, study, assoc::write_score_tests(study.null, *study.genotypes, filter, table), run);
  });
}

}  // namespace metarnn::cli
