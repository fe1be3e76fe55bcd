#include "cli/commands/phenotype.h"
#include "phenotype/model_file.h"

namespace metarnn::cli {
namespace {

struct Options {
  Path model;
  Path variants;
  Path labels;
  ReportArguments report;
};

void evaluate(const Options& options, const Run& run) {
  Reading reading{{run.command_line()}};
  const phenotype::Model model = phenotype::read_model(options.model, reading.provenance);
  TraitTable labels = read_trait_table(options.labels, model.traits, AbsentTrait::unknown, model.recipe.words,
                                       reading.provenance);
  phenotype::PooledCalls calls = read_pooled_calls(options.variants, model.recipe, reading);
  phenotype::leave_out_seen(calls, labels, model, reading.counts);
  const phenotype::Study study = phenotype::match_samples(std::move(calls), labels, reading.counts);
  phenotype::check_calls(model, study.calls, reading.counts);
  options.report.report(
      {study, model.recipe, {}, false}, [&] { return std::vector{phenotype::predict_study(study, model)}; },
      reading, run);
}

}  // namespace

void add_phenotype_evaluate(Command& group) {
  Command command = group.add(
      "evaluate", "Judge a model on labelled samples that it was not trained on",
      "metarnn phenotype evaluate --model model.h5 --variants calls.tsv --labels drugs.tsv -o evaluation");
  auto& options = command.storage<Options>();
  command.input("--model", options.model, "The model, from phenotype train").required();
  declare_variants(command, options.variants);
  declare_labels(command, options.labels);
  options.report.declare(command);
  command.action([&options](const Run& run) { evaluate(options, run); });
}

}  // namespace metarnn::cli
