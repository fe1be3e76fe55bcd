#include "cli/commands/phenotype.h"

#include "cli/commands.h"
#include "cli/shipped_configs.h"
#include "core/io/text_writer.h"
#include "core/io/variant_call_file.h"

namespace metarnn::cli {

void add_phenotype(Command& program) {
  Command group =
      program.add("phenotype", "Predict binary traits, such as drug resistance, from pooled variants");
  add_phenotype_train(group);
  add_phenotype_cv(group);
  add_phenotype_predict(group);
  add_phenotype_evaluate(group);
}

void declare_variants(Command& command, Path& variants) {
  command
      .input("--variants", variants,
             "A sample-by-variant matrix, a list with columns sample and variant, or a VCF with BCSQ or ANN")
      .required();
}

void declare_labels(Command& command, Path& labels) {
  command.input("--labels", labels, "A row a sample and a column a trait: 1, 0 or NA").required();
}

phenotype::PooledCalls read_pooled_calls(const Path& variants, const phenotype::Recipe& recipe,
                                         Reading& reading) {
  return phenotype::pool_calls(read_variant_calls(variants, reading.provenance, reading.counts),
                               recipe.pooling, reading.counts);
}

void TrainingArguments::declare(Command& command) {
  command.input("config", config, "A phenotype config, or the name of a shipped one: tb").required();
  declare_variants(command, variants);
  declare_labels(command, labels);
  command.option("--set", assignments, "Change a value of the config, as in model=logistic")
      .value_name("KEY=VALUE");
}

phenotype::Recipe TrainingArguments::recipe() const {
  Config loaded = Config::load(find_config(config, ""));
  for (const std::string& assignment : assignments) loaded.set(assignment);
  return phenotype::read_recipe(std::move(loaded));
}

phenotype::Study TrainingArguments::study(const phenotype::Recipe& recipe, Reading& reading) const {
  const TraitTable table =
      read_trait_table(labels, recipe.traits, AbsentTrait::refuse, recipe.words, reading.provenance);
  phenotype::Study matched =
      phenotype::match_samples(read_pooled_calls(variants, recipe, reading), table, reading.counts);
  phenotype::check_trainable(matched, recipe);
  return matched;
}

void ReportArguments::declare(Command& command) {
  command.output("-o,--output", folder, "The folder for report.html, metrics.tsv and predictions.tsv")
      .required();
  Option table =
      command.input("--strata", strata, "A table with a row a sample, to report on groups of them too");
  Option column =
      command.option("--by", by, "The column of --strata that names the groups").value_name("COLUMN");
  table.needs(column);
  column.needs(table);
}

void ReportArguments::report(phenotype::Assessment assessment,
                             const std::function<std::vector<phenotype::HeldOut>()>& predict,
                             Reading& reading, const Run& run) const {
  const std::vector<phenotype::Stratum> groups = phenotype::make_strata(
      assessment.study, by,
      by.empty() ? std::unordered_map<std::string, std::string>() : read_strata(strata, by), reading.counts);
  make_output_folder(folder);
  TextWriter html(run.check_output(folder / "report.html"));
  TextWriter metrics(run.check_output(folder / "metrics.tsv"));
  TextWriter predictions(run.check_output(folder / "predictions.tsv"));

  assessment.repeats = predict();
  assessment.tables = phenotype::assess(assessment.study, assessment.repeats, assessment.recipe, groups);
  html.write(phenotype::assessment_html(assessment, reading.provenance, reading.counts));
  metrics.write(phenotype::metrics_text(assessment));
  predictions.write(phenotype::predictions_text(assessment));
  for (TextWriter* output : {&html, &metrics, &predictions}) output->commit();
  run.say(phenotype::summary_text(assessment));
  run.summarize(reading.counts, "Wrote " + (folder / "report.html").string());
}

}  // namespace metarnn::cli
