#include "cli/commands.h"
#include "core/error.h"
#include "core/io/model_for_store.h"
#include "core/io/store_column.h"
#include "core/text.h"
#include "infer/devices.h"
#include "infer/score_store.h"

namespace metarnn::cli {
namespace {

struct Options {
  Path store;
  Path model;
  std::string column;
  std::string shard = "1/1";
  std::string device;
  ScoreRequest request{"-"};
};

void score(Options& options, const Run& run) {
  if (options.model.empty() && options.column.empty())
    reject("score needs --model, or --column for stored scores");
  ScoreRequest& request = options.request;
  const auto shard = parse_shard(options.shard);
  if (!shard) reject("--shard is {}, but must be i/n with i from 1 to n, such as 3/8", quote(options.shard));
  request.shard = *shard;
  run.check_output(request.output.string() + ".tbi");

  const Store store(options.store);
  request.provenance.command = run.command_line();
  request.provenance.add_input(options.store, store.checksum());
  const std::string wrote = is_standard_stream(request.output) ? "Done" : "Wrote " + request.output.string();
  if (options.model.empty()) {
    if (require_column(store, options.column).pools_transcripts) {
      run.say(fmt::format("{} is a feature: each row's most damaging value stands for all of its transcripts",
                          quote(options.column)));
    }
    run.summarize(score_column(store, options.column, request), wrote);
    return;
  }

  const Model model = read_model_for(store, options.model);
  if (model.shape().kind != VariantKind::snv) {
    reject("{}: is an indel model. Indels are scored as they are met: pass it to `annotate --indel-model`",
           options.model.string());
  }
  request.provenance.add_input(options.model, model.checksum);
  const std::unique_ptr<Device> device = open_device(options.device);
  std::unique_ptr<Scorer> scorer;
  try {
    scorer = device->scorer(model, store.columns().features);
  } catch (const InputError& error) {
    reject("{} does not fit {}: {}", options.model.string(), store.name(), error.what());
  }
  run.say(fmt::format("Scoring {} on {}: {}", model.shape().text(), device->description(),
                      scorer->description()));
  run.summarize(score_store(store, model, *scorer, request), wrote);
}

}  // namespace

void add_score(Command& program) {
  Command command = program.add("score", "Score every missense allele of a store, on every transcript",
                                "metarnn score --store store.h5 --model model.h5 -o scores.h5");
  auto& options = command.storage<Options>();
  command.input("--store", options.store, "The store to score").required();
  const Option model = command.input("--model", options.model, "A missense model");
  command
      .option("--column", options.column, "Take a stored column, such as MetaRNN_score, in place of a model")
      .value_name("NAME")
      .excludes(model);
  command.output("-o,--output", options.request.output,
                 "A table (.h5), indexed text (.tsv.gz) or plain text");
  command.option("--region", options.request.region, "Score only this region");
  command.option("--shard", options.shard, "Score only part i of n; join the parts with merge")
      .value_name("i/n");
  command.transcripts(options.request.rule);
  command.device(options.device);
  command.action([&options](const Run& run) { score(options, run); });
}

}  // namespace metarnn::cli
