#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/label_options.h"
#include "core/error.h"
#include "core/io/calibration_file.h"
#include "core/io/text_writer.h"
#include "core/text.h"
#include "eval/calibration_study.h"
#include "infer/devices.h"

namespace metarnn::cli {
namespace {

// Well beyond any published prior, on both sides.
constexpr double kLowestPrior = 1e-4;
constexpr double kHighestPrior = 0.5;

struct Arguments {
  Path store;
  Path model;
  std::string column;
  CalibrationOptions options;
  std::string device = "auto";
  Path output;
  Path report;
};

CalibrationStudy study_scores(const Arguments& arguments, const Run& run) {
  const Store store(arguments.store);
  if (arguments.model.empty()) return calibrate_column(store, arguments.column, arguments.options);
  const std::unique_ptr<Device> device = open_device(arguments.device);
  run.say("Scoring on " + device->description());
  return calibrate_model(store, load_models(store, {&arguments.model, 1}, *device).front(),
                         arguments.options);
}

void run_calibrate(const Arguments& arguments, const Run& run) {
  if (arguments.model.empty() && arguments.column.empty())
    reject("give --model or --column: the scores to calibrate");
  TextWriter output(arguments.output);
  std::optional<TextWriter> page;
  if (!arguments.report.empty()) page.emplace(arguments.report);
  CalibrationStudy study = study_scores(arguments, run);
  study.provenance.command = run.command_line();
  output.write(calibration_yaml(study.calibration, study.provenance));
  if (page) {
    Report report("Calibration of " +
                      (arguments.model.empty() ? arguments.column : arguments.model.filename().string()),
                  "ACMG/AMP PP3 and BP4, from " + arguments.options.labels.labels.filename().string());
    add_calibration(report, study);
    page->write(report.html());
    page->commit();
  }
  output.commit();
  for (const CalibrationStudy::Type& type : study.types) run.say(table_text(levels_table(study, type)));
  run.summarize(study.counts, "Wrote " + arguments.output.string());
}

}  // namespace

void add_calibrate(Command& program) {
  Command command = program.add(
      "calibrate", "Find the scores that earn each strength of the ACMG criteria PP3 and BP4",
      "metarnn calibrate --store store.h5 --model clinical.h5 --labels clinvar.vcf.gz -o calibration.yaml");
  auto& arguments = command.storage<Arguments>();
  CalibrationOptions& options = arguments.options;
  command.input("--store", arguments.store, "The annotations").required();
  const Option model = command.input("--model", arguments.model, "The model to calibrate");
  command
      .option("--column", arguments.column, "A column of the store to calibrate instead, such as REVEL_score")
      .value_name("NAME")
      .excludes(model);
  add_label_options(command, options.labels);
  command.input("--population", options.population,
                "Variants of a population, such as gnomAD's; each window then holds 3% of them");
  command.flag("--allow-frequency", options.allow_frequency,
               "Calibrate scores that use allele frequency, which ACMG counts separately");
  command
      .option("--prior", options.prior(ChangeType::missense),
              "The share of rare missense variants that are pathogenic")
      .range(kLowestPrior, kHighestPrior);
  command.option("--deletion-prior", options.prior(ChangeType::deletion), "The same for in-frame deletions")
      .range(kLowestPrior, kHighestPrior);
  command
      .option("--insertion-prior", options.prior(ChangeType::insertion), "The same for in-frame insertions")
      .range(kLowestPrior, kHighestPrior);
  command.transcripts(options.rule);
  command.device(arguments.device);
  command.option("--resamples", options.resampling.resamples, "Bootstrap resamples").range(100, 100'000);
  command.option("--seed", options.resampling.seed, "Of the resamples");
  command.output("-o,--output", arguments.output, "The calibration, for annotate --calibration").required();
  command.output("--report", arguments.report,
                 "Also write an HTML page with the evidence behind each threshold");
  command.action([&arguments](const Run& run) { run_calibrate(arguments, run); });
}

}  // namespace metarnn::cli
