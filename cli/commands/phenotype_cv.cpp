#include "cli/commands/phenotype.h"

namespace metarnn::cli {
namespace {

struct Options {
  TrainingArguments training;
  ReportArguments report;
};

}  // namespace

void add_phenotype_cv(Command& group) {
  Command command =
      group.add("cv", "Estimate a config's accuracy by repeated, nested cross-validation",
                "metarnn phenotype cv configs/tb.yaml --variants calls.tsv --labels drugs.tsv -o cv");
  auto& options = command.storage<Options>();
  options.training.declare(command);
  options.report.declare(command);
  command.action([&options](const Run& run) {
    const phenotype::Recipe recipe = options.training.recipe();
    Reading reading{{run.command_line()}};
    const phenotype::Study study = options.training.study(recipe, reading);
    reading.counts.add("samples", study.size());
    options.report.report(
        {study, recipe, {}, true}, [&] { return phenotype::cross_validate(study, recipe); }, reading, run);
  });
}

}  // namespace metarnn::cli
