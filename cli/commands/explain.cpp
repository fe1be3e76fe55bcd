#include <algorithm>

#include "cli/commands.h"
#include "core/error.h"
#include "core/io/calibration_file.h"
#include "core/io/text_writer.h"
#include "core/model/model_origin.h"
#include "core/text.h"
#include "eval/explanation.h"
#include "infer/devices.h"

namespace metarnn::cli {
namespace {

struct Arguments {
  Path store;
  std::vector<Path> models;
  std::string variant;
  std::optional<Assembly> assembly;
  Path calibration;
  TranscriptRule rule = TranscriptRule::max;
  std::string device = "auto";
  Path report;
};

void add_evidence(const Arguments& arguments, const LoadedModel& model,
                  std::vector<Explanation>& explanations) {
  const Calibration calibration = read_calibration(arguments.calibration);
  calibration.require_match(arguments.calibration.string(), model_origin(model.model), model.name,
                            arguments.rule);
  for (Explanation& explanation : explanations) {
    if (const std::optional<ChangeType> type = change_type(explanation.variant)) {
      explanation.evidence = calibration.evidence(*type, explanation.score);
    }
  }
}

void run_explain(const Arguments& arguments, const Run& run) {
  const std::optional<Variant> variant = parse_variant(arguments.variant);
  if (!variant) reject("{} is not a variant. Write it as 17:7675088:C:T", quote(arguments.variant));
  const Store store(arguments.store);
  const std::unique_ptr<Device> device = open_device(arguments.device);
  run.say("Scoring on " + device->description());
  const std::vector<LoadedModel> models = load_models(store, arguments.models, *device);
  const VariantKind kind = variant->is_snv() ? VariantKind::snv : VariantKind::indel;
  const auto model = std::ranges::find(models, kind, &LoadedModel::kind);
  if (model == models.end()) {
    reject("{} needs an {} model, and {} is an {} model", variant->text(), name(kind), models.front().name,
           name(models.front().kind()));
  }
  std::vector<Explanation> explanations =
      explain(store, *model, *variant, arguments.assembly, arguments.rule);
  if (!arguments.calibration.empty()) add_evidence(arguments, *model, explanations);

  Report report("Explanation of " + variant->text(), "By " + Path(model->name).filename().string());
  std::vector<std::string> texts;
  for (const Explanation& explanation : explanations) {
    add_explanation(report, explanation);
    texts.push_back(explanation_text(explanation));
  }
  if (!arguments.report.empty()) write_text_file(arguments.report, report.html());
  if (!is_standard_stream(arguments.report)) write_text_file("-", join(texts, "\n"));
}

}  // namespace

void add_explain(Command& program) {
  Command command =
      program.add("explain", "Show one variant's window, and what each value added to its score",
                  "metarnn explain --store store.h5 --model model.h5 17:7675088:C:T");
  auto& arguments = command.storage<Arguments>();
  command.option("variant", arguments.variant, "As chromosome:position:REF:ALT").required();
  command.input("--store", arguments.store, "The annotations").required();
  command
      .input("--model", arguments.models,
             "The model; of a missense and an indel model, the one that fits is used")
      .required();
  command.option("--assembly", arguments.assembly, "The variant's assembly (default: the store's)");
  command.input("--calibration", arguments.calibration,
                "Also show the ACMG level that this calibration gives");
  command.transcripts(arguments.rule);
  command.device(arguments.device);
  command.output("--report", arguments.report, "Also write an HTML page with charts");
  command.action([&arguments](const Run& run) { run_explain(arguments, run); });
}

}  // namespace metarnn::cli
