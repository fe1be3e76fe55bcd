#include "cli/commands/phenotype.h"
#include "core/error.h"
#include "phenotype/model_file.h"
#include "phenotype/model_training.h"
#include "phenotype/prediction.h"

namespace metarnn::cli {
namespace {

struct Options {
  TrainingArguments training;
  Path output;
  Path coefficients;
};

void train(const Options& options, const Run& run) {
  const phenotype::Recipe recipe = options.training.recipe();
  Hdf5Writer file(options.output);
  std::optional<TextWriter> coefficients;
  if (!options.coefficients.empty()) {
    if (recipe.kind == phenotype::ModelKind::network)
      reject("--coefficients needs a model with a logistic part");
    coefficients.emplace(options.coefficients);
  }
  Reading reading{{run.command_line()}};
  const phenotype::Study study = options.training.study(recipe, reading);

  const phenotype::TrainedModel trained =
      phenotype::train_model(study, phenotype::all_samples(study.size()), recipe, recipe.seed);
  phenotype::check_calls(trained.model, study.calls, reading.counts);
  reading.counts.add("pools", trained.model.features.pools.size());
  phenotype::write_model(file, trained.model, reading.provenance);
  if (coefficients) {
    coefficients->write(phenotype::coefficients_text(trained.model));
    coefficients->commit();
  }
  if (!trained.network_summary.empty()) run.say(trained.network_summary);
  run.say("In the inner folds, which also chose the settings (phenotype cv gives unbiased figures):");
  run.say(table_text(trained.summary));
  run.summarize(reading.counts, "Wrote " + options.output.string());
}

}  // namespace

void add_phenotype_train(Command& group) {
  Command command = group.add(
      "train", "Train a model, and choose its thresholds by cross-validation",
      "metarnn phenotype train configs/tb.yaml --variants calls.tsv --labels drugs.tsv -o model.h5");
  auto& options = command.storage<Options>();
  options.training.declare(command);
  command.output("-o,--output", options.output, "The model to write").required();
  command.output("--coefficients", options.coefficients, "Also write the logistic coefficients, as a table");
  command.action([&options](const Run& run) { train(options, run); });
}

}  // namespace metarnn::cli
