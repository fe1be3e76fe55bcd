#include "train/model_training.h"

#include <tbb/parallel_for.h>

#include "core/error.h"
#include "core/progress.h"
#include "core/text.h"
#include "train/network_training.h"

namespace metarnn {
namespace {

void record_examples(const TrainingSet& set, Model& model) {
  for (const uint8_t validated : {0, 1}) {
    for (const uint32_t example : validated == 1 ? set.split.validation : set.split.training) {
      model.variants.push_back(set.dataset->variants[example]);
      model.codons.push_back(set.dataset->codons[example]);
      model.validated.push_back(validated);
    }
  }
}

// `epochs` has each member's limit.
TrainedModel train_members(const TrainingSet& set, const Recipe& recipe, const Engine& engine,
                           std::span<const size_t> epochs) {
  TrainedModel trained{.fits = std::vector<Fit>(recipe.ensemble)};
  Model& model = trained.model;
  model.members.resize(recipe.ensemble);
  Progress progress("Training", 0, "epochs");
  tbb::parallel_for(size_t{0}, recipe.ensemble, [&](size_t member) {
    Recipe own = recipe;
    own.schedule.epochs = epochs[member];
    auto [network, fit] = train_network(set, own, member, engine, [&](const Epoch&) {
      progress.advance(1);
      return true;
    });
    if (fit.diverged) {
      reject("training diverged in epoch {}. Lower training.learning_rate, which is {}", fit.epochs.size(),
             recipe.schedule.learning_rate);
    }
    network.dense.back().bias[0] -= static_cast<float>(training_log_odds(set));
    model.members[member] = std::move(network);
    trained.fits[member] = std::move(fit);
  });

  model.preprocessing = set.preprocessing;
  model.config = recipe_yaml(recipe, *set.dataset);
  model.assembly = set.dataset->assembly;
  model.holdout = recipe.holdout;
  record_examples(set, model);
  return trained;
}

}  // namespace

Engine open_engine(std::string_view device) {
  const std::string choice = to_lower(device);
  std::optional<int64_t> gpu;
  if (choice != "auto" && choice != "cpu") {
    if (choice == "cuda") gpu = 0;
    if (choice.starts_with("cuda:")) gpu = parse_integer(choice.substr(5));
    if (!gpu || *gpu < 0) {
      reject("--device is {}, but must be auto, cpu, cuda or cuda:N. Training uses one GPU at most",
             quote(device));
    }
  }
  const Backend& backend = require_backend();
  if (!gpu) return {};
  const Gpus gpus = backend.open_gpus();
  if (!gpus.problem.empty()) {
    reject(
        "--device {}: LibTorch's CUDA libraries cannot be loaded ({}). On a machine with a GPU, "
        "scripts/setup installs them; otherwise use --device cpu",
        device, gpus.problem);
  }
  if (*gpu >= gpus.count) reject("--device {}: LibTorch finds {} GPUs. Use --device cpu", device, gpus.count);
  return {static_cast<int>(*gpu)};
}

TrainedModel train_model(const TrainingSet& set, const Recipe& recipe, const Engine& engine) {
  return train_members(set, recipe, engine, std::vector(recipe.ensemble, recipe.schedule.epochs));
}

Model refit_model(TrainingSet set, const Recipe& recipe, const Engine& engine, std::span<const Fit> fits) {
  Split& split = set.split;
  split.training.insert(split.training.end(), split.validation.begin(), split.validation.end());
  split.validation.clear();
  std::vector<size_t> epochs;
  for (const Fit& fit : fits) epochs.push_back(fit.best + 1);
  return train_members(set, recipe, engine, epochs).model;
}

}  // namespace metarnn
