#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/label_options.h"
#include "core/io/text_writer.h"
#include "eval/model_evaluation.h"
#include "infer/devices.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  Path store;
  std::vector<Path> models;
  LabelOptions labels;
  TranscriptRule rule = TranscriptRule::max;
  std::string device = "auto";
  Resampling resampling;
  Path folder;
};

void run_evaluate(const Arguments& arguments, const Run& run) {
  const Store store(arguments.store);
  const std::unique_ptr<Device> device = open_device(arguments.device);
  run.say("Scoring on " + device->description());
  const std::vector<LoadedModel> models = load_models(store, arguments.models, *device);
  Evaluation evaluation =
      evaluate_models(store, models, arguments.labels, arguments.rule, arguments.resampling);
  evaluation.provenance.emplace_back("device", device->description());
  evaluation.provenance.emplace_back("command", run.command_line());

  std::string judged = Path(models.front().name).filename();
  if (models.size() > 1) judged += " and " + Path(models.back().name).filename().string();
  Report report("Evaluation of " + judged, fmt::format("On the labels of {} that training did not see",
                                                       arguments.labels.labels.filename().string()));
  if (arguments.rule == TranscriptRule::all) {
    report.warning(
        "Each variant counts once for each of its transcripts, so intervals and p-values are too small.");
  }
  add_evaluation(report, evaluation);

  make_output_folder(arguments.folder);
  TextWriter metrics(run.check_output(arguments.folder / "metrics.json"));
  TextWriter page(run.check_output(arguments.folder / "report.html"));
  TextWriter variants(run.check_output(arguments.folder / "variants.tsv"));
  metrics.write(metrics_json(evaluation));
  page.write(report.html());
  variants.write(cases_text(evaluation.cases));
  for (TextWriter* output : {&metrics, &page, &variants}) output->commit();
  run.summarize(evaluation.counts, fmt::format("AUC {:.4f}; wrote {}", evaluation.overall.model.auc.value,
                                               (arguments.folder / "report.html").string()));
}

}  // namespace

void add_evaluate(Command& program) {
  Command command =
      program.add("evaluate", "Measure a model on labels that it has not seen, and write a report",
                  "metarnn evaluate --store store.h5 --model model.h5 --labels clinvar.vcf.gz -o evaluation");
  auto& arguments = command.storage<Arguments>();
  command.input("--store", arguments.store, "The annotations").required();
  command.input("--model", arguments.models, "The model; give a missense and an indel model to pool them")
      .required();
  add_label_options(command, arguments.labels);
  command.transcripts(arguments.rule);
  command.device(arguments.device);
  command.option("--resamples", arguments.resampling.resamples, "Bootstrap resamples behind each interval")
      .range(100, 100'000);
  command.option("--seed", arguments.resampling.seed, "Of the resamples and the shuffles");
  command.output("-o,--output", arguments.folder, "The folder for metrics.json, report.html and variants.tsv")
      .required()
      .value_name("DIR");
  command.action([&arguments](const Run& run) { run_evaluate(arguments, run); });
}

}  // namespace metarnn::cli
