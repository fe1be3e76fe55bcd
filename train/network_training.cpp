#include "train/network_training.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace metarnn {
namespace {

// The update gate is then 1e-13, and so is its gradient, which is far too little for Adam to move it.
constexpr float kShutGate = -30;
constexpr float kResetReach = 5;

void fill_uniform(std::span<float> values, double bound, Random& random) {
  for (float& value : values) value = static_cast<float>(random.uniform(-bound, bound));
}

// A network that is trained without context would, when scoring, meet context with weights that were never
// fitted. So it gets no recurrent weights and a shut update gate, which training leaves as they are: then no
// state passes from one row to the next.
void ignore_context(GruWeights& weights, size_t units) {
  std::ranges::fill(weights.recurrent, 0);
  const size_t gate_size = weights.input.size() / 3;
  std::ranges::fill(std::span(weights.input).subspan(gate_size, gate_size), 0);
  for (size_t unit = 0; unit < units; ++unit) {
    weights.input_bias[units + unit] = kShutGate;
    // The reset gate takes over the update gate's part in shaping the output. It acts by scaling cn alone.
    const float reach = unit % 2 == 0 ? -kResetReach : kResetReach;
    weights.recurrent_bias[2 * units + unit] = reach;
    weights.input_bias[2 * units + unit] = -reach / 2;
  }
}

Network initial_network(const Shape& shape, const TrainingSet& set, Random& random) {
  Network network = zero_network(shape);
  for (size_t layer = 0; layer < shape.gru.size(); ++layer) {
    for (GruWeights& weights : network.gru[layer]) {
      const size_t units = shape.gru[layer];
      fill_glorot(weights.input, 3 * units, random);
      fill_uniform(weights.recurrent, 1 / std::sqrt(static_cast<double>(units)), random);
      if (!set.has_context) ignore_context(weights, units);
    }
  }
  for (DenseWeights& layer : network.dense) fill_glorot(layer.weight, layer.bias.size(), random);
  network.dense.back().bias[0] = static_cast<float>(training_log_odds(set));
  return network;
}

// A GPU's first gradient must be the CPU's.
void check_gpu(Learner& on_gpu, Learner& on_cpu, Examples batch) {
  const std::vector<float> found = on_gpu.gradient(batch);
  const std::vector<float> expected = on_cpu.gradient(batch);
  for (size_t i = 0; i < expected.size(); ++i) {
    if (!(std::abs(found[i] - expected[i]) <= 1e-4 + 1e-3 * std::abs(expected[i]))) {
      fail("the GPU gives a gradient of {} where the CPU gives {}. Use --device cpu", found[i], expected[i]);
    }
  }
}

}  // namespace

void fill_glorot(std::vector<float>& weights, size_t outputs, Random& random) {
  const size_t inputs = weights.size() / outputs;
  fill_uniform(weights, std::sqrt(6.0 / static_cast<double>(inputs + outputs)), random);
}

double training_log_odds(const TrainingSet& set) {
  const size_t pathogenic = set.count_pathogenic(set.split.training);
  return std::log(static_cast<double>(pathogenic) /
                  static_cast<double>(set.split.training.size() - pathogenic));
}

TrainedNetwork train_network(const TrainingSet& set, const Recipe& recipe, size_t member,
                             const Engine& engine, const std::function<bool(const Epoch&)>& go_on) {
  Random random(recipe.seed, stable_hash("network", member));
  const Network initial = initial_network(recipe.shape, set, random);
  const WindowTask task{&set.windows, set.dataset->labels, recipe.dropout, random.bits()};
  const Backend& backend = require_backend();
  const auto learner = backend.window_learner(initial, task, engine);
  if (engine.gpu) {
    const Examples batch =
        Examples(set.split.training).first(std::min<size_t>(set.split.training.size(), 64));
    check_gpu(*learner, *backend.window_learner(initial, task, Engine{}), batch);
  }

  TrainedNetwork trained{zero_network(recipe.shape),
                         fit(*learner, set.split, recipe.schedule, random.bits(), go_on)};
  std::span<const float> rest = trained.fit.weights;
  if (rest.empty()) return trained;
  for_each_array(trained.network, [&](const std::string&, std::vector<float>& values, size_t) {
    std::ranges::copy(rest.first(values.size()), values.begin());
    rest = rest.subspan(values.size());
  });
  return trained;
}

}  // namespace metarnn
