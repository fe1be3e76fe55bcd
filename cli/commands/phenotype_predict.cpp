#include "cli/commands/phenotype.h"
#include "phenotype/model_file.h"
#include "phenotype/prediction.h"

namespace metarnn::cli {
namespace {

struct Options {
  Path model;
  Path variants;
  Path output = "-";
  Path calls;
};

// predictions.calls.tsv for predictions.tsv or predictions.tsv.gz.
Path calls_beside(Path predictions) {
  if (names_compressed_file(predictions)) predictions.replace_extension();
  return predictions.replace_extension(".calls.tsv");
}

void predict(const Options& options, const Run& run) {
  Reading reading;
  const phenotype::Model model = phenotype::read_model(options.model, reading.provenance);
  const phenotype::PooledCalls calls = read_pooled_calls(options.variants, model.recipe, reading);
  phenotype::check_calls(model, calls, reading.counts);

  const bool to_stream = OutputFile(options.output).is_stream();
  const Path calls_path =
      !options.calls.empty() || to_stream ? options.calls : run.check_output(calls_beside(options.output));
  TextWriter table(options.output);
  std::optional<TextWriter> call_table;
  if (!calls_path.empty()) call_table.emplace(calls_path);
  phenotype::write_predictions(model, calls, table, call_table ? &*call_table : nullptr);
  table.commit();
  if (call_table) call_table->commit();
  run.summarize(reading.counts, "Wrote " + (to_stream ? "the predictions" : options.output.string()) +
                                    (call_table ? " and " + calls_path.string() : ""));
}

}  // namespace

void add_phenotype_predict(Command& group) {
  Command command =
      group.add("predict", "Predict each sample's traits, and list the variants behind each call",
                "metarnn phenotype predict --model model.h5 --variants calls.tsv -o predictions.tsv");
  auto& options = command.storage<Options>();
  command.input("--model", options.model, "The model, from phenotype train").required();
  declare_variants(command, options.variants);
  command.output("-o,--output", options.output, "The probabilities: a row a sample, a column a trait");
  command.output(
      "--calls", options.calls,
      "The calls and the variants behind them (default: predictions.calls.tsv for predictions.tsv)");
  command.action([&options](const Run& run) { predict(options, run); });
}

}  // namespace metarnn::cli
