#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/shipped_configs.h"
#include "core/error.h"
#include "core/io/dataset_file.h"
#include "core/io/model_file.h"
#include "core/io/text_writer.h"
#include "infer/cpu_device.h"
#include "train/training_report.h"
#include "train/validation.h"

namespace metarnn::cli {
namespace {

struct Options {
  Path config;
  Path data;
  Path output;
  Path report;
  std::vector<std::string> assignments;
  std::string device = "auto";
};

// All are checked now, since a search may take hours.
struct Outputs {
  Outputs(const Options& options, const Run& run)
      : folder(options.report.empty() ? Path(options.output).replace_extension(".report") : options.report),
        html(run.check_output(folder / "report.html")),
        metrics(run.check_output(folder / "metrics.json")),
        epochs(run.check_output(folder / "epochs.tsv")) {
    const Hdf5Writer trial_run(options.output);
    for (const Path& other : {folder, html, metrics, epochs}) {
      if (weakly_canonical(absolute(other)) == weakly_canonical(absolute(options.output))) {
        reject("{}: is where the report goes. Choose another name for the model", options.output.string());
      }
    }
    if (exists(folder) && !is_directory(folder)) {
      reject("{}: is a file, and the report needs a folder. Name one with --report", folder.string());
    }
  }

  Path folder;
  Path html;
  Path metrics;
  Path epochs;
};

void train(const Options& options, const Run& run) {
  Config config = Config::load(find_config(options.config, ""));
  for (const std::string& assignment : options.assignments) config.set(assignment);
  const Hdf5Reader file(options.data);
  const Dataset dataset = read_dataset(file);
  TrainingRun training{read_recipe(config, dataset)};
  TrainingSet set = make_training_set(dataset, training.recipe, file.name());
  const Outputs outputs(options, run);
  const Engine engine = open_engine(options.device);

  if (training.recipe.search) {
    make_output_folder(outputs.folder);
    const Path log = outputs.folder / trial_log_name(training.recipe, dataset, content_checksum(file));
    training.search = search_recipes(set, training.recipe, engine, log, [&](auto line) { run.say(line); });
  }
  const Recipe& recipe = training.search ? training.search->winner : training.recipe;
  training.trained = train_model(set, recipe, engine);
  Model& model = training.trained.model;
  training.evaluation = validate(model, *cpu_device()->window_scorer(model.members), set);
  if (recipe.refit) model = refit_model(std::move(set), recipe, engine, training.trained.fits);

  Provenance provenance = read_provenance(file);
  provenance.command = run.command_line();
  provenance.add_input(options.data, content_checksum(file));
  make_output_folder(outputs.folder);
  write_model(options.output, model, provenance);
  training.evaluation.provenance = {{"command", provenance.command},
                                    {"model", content_checksum(Hdf5Reader(options.output))},
                                    {"dataset", provenance.inputs.back()},
                                    {"source", provenance.source}};
  write_text_file(outputs.metrics, metrics_json(training.evaluation));
  write_text_file(outputs.epochs, epochs_text(training.trained));
  write_text_file(outputs.html, training_html(training, options.output.filename().string()));

  for (const std::string& line : training_summary(training)) run.say(line);
  run.summarize(training.evaluation.counts,
                fmt::format("Wrote {} and {}", options.output.string(), outputs.html.string()));
}

}  // namespace

void add_train(Command& program) {
  Command command = program.add("train", "Train a model on a dataset, or search for the best one",
                                "metarnn train configs/snv.yaml --data data.h5 -o model.h5 --set seed=2");
  auto& options = command.storage<Options>();
  command.input("config", options.config, "A training config, or the name of a shipped one").required();
  command.input("--data", options.data, "The dataset, from dataset").required();
  command.output("-o,--output", options.output, "The model to write").required();
  command.output("--report", options.report,
                 "The folder for the report (default: model.report for model.h5)");
  command.option("--set", options.assignments, "Change a value of the config, as in model.gru=[32]")
      .value_name("KEY=VALUE");
  command.option("--device", options.device, "Where to train; auto is the CPU")
      .value_name("auto|cpu|cuda[:N]");
  command.action([&options](const Run& run) { train(options, run); });
}

}  // namespace metarnn::cli
