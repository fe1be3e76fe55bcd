#include "cuda/general_path.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace metarnn::gpu {
namespace {

// The windows that are computed together, with their rows and the rows of x that those read.
struct Batch {
  uint32_t first_window = 0;
  uint32_t windows = 0;
  uint32_t first_row = 0;
  uint32_t rows = 0;
  uint32_t first_source = 0;
  uint32_t sources = 0;
};

size_t state_bytes(size_t unit_tiles) {
  return recurrence_state_chunks(unit_tiles) * sizeof(Float4);
}
// A kilobyte is left for the kernel's own Shared.
bool spills(size_t unit_tiles) {
  return state_bytes(unit_tiles) + 1024 > kMostSharedBytes;
}
size_t recurrence_blocks(size_t windows) {
  return 2 * divide_up(windows, kRecurrenceWindows);
}

// What the widest layers need of each buffer.
struct Widths {
  explicit Widths(const GeneralNetwork& network) {
    for (const GeneralNetwork::GruLayer& layer : network.gru) {
      projection = std::max(projection, 6 * kTile * layer.unit_tiles);
      if (&layer != &network.gru.front()) row_state = std::max(row_state, layer.inputs);
      if (spills(layer.unit_tiles)) spilled = std::max(spilled, recurrence_state_chunks(layer.unit_tiles));
    }
    for (const GeneralNetwork::DenseLayer& layer : network.dense) dense = std::max(dense, layer.inputs);
  }

  size_t bytes(const Sequence& window) const {
    return window.rows * (projection * sizeof(float) + row_state * sizeof(Half)) + 2 * dense * sizeof(float) +
           2 * spilled * sizeof(Float4) / kRecurrenceWindows;
  }

  size_t projection = 0;  // for each row
  size_t row_state = 0;
  size_t dense = 0;    // for each window
  size_t spilled = 0;  // for each block of the recurrence
};

std::vector<Batch> cut_into_batches(const Sequences& sequences, const Widths& widths, size_t most_bytes) {
  std::vector<Batch> batches;
  size_t bytes = 0;
  for (uint32_t index = 0; index < sequences.windows.size(); ++index) {
    const Sequence& window = sequences.windows[index];
    bytes += widths.bytes(window);
    if (batches.empty() || bytes > most_bytes) {
      batches.push_back({.first_window = index, .first_row = window.first_row});
      bytes = widths.bytes(window);
    }
    ++batches.back().windows;
    batches.back().rows += window.rows;
  }
  for (Batch& batch : batches) {
    if (batch.rows == 0) continue;
    const auto [first, last] =
        std::ranges::minmax(std::span(sequences.source).subspan(batch.first_row, batch.rows));
    batch.first_source = first;
    batch.sources = last - first + 1;
  }
  return batches;
}

}  // namespace

class GeneralPath::Workspace {
 public:
  Workspace(const Gpu& gpu, std::span<const GeneralNetwork> members, size_t most_bytes)
      : members_(members),
        widths_(members.front()),
        most_bytes_(most_bytes),
        parcel_(gpu),
        projections_(gpu),
        row_states_(gpu),
        spilled_(gpu),
        dense_{Buffer<float>(gpu), Buffer<float>(gpu)},
        scores_(gpu),
        pinned_scores_(gpu),
        stream_(gpu.open_stream()) {}

  std::vector<float> score(const Sequences& sequences) {
    const std::vector<Batch> batches = cut_into_batches(sequences, widths_, most_bytes_);
    const size_t count = sequences.windows.size();
    reserve(batches, count);
    std::tie(x_, source_, windows_) =
        parcel_.send(*stream_, sequences.x, sequences.source, sequences.windows);
    for (const Batch& batch : batches) {
      for (const GeneralNetwork& member : members_) {
        for (size_t layer = 0; layer < member.gru.size(); ++layer) run_gru_layer(member, layer, batch);
        run_dense_layers(member, batch);
      }
    }
    activate(scores_.data(), count, members_.front().dense.back(), true);
    copy(*stream_, pinned_scores_.data(), scores_.data(), count);
    stream_->wait();
    return {pinned_scores_.data(), pinned_scores_.data() + count};
  }

 private:
  void reserve(std::span<const Batch> batches, size_t count) {
    size_t rows = 0;
    size_t windows = 0;
    for (const Batch& batch : batches) {
      rows = std::max<size_t>({rows, batch.rows, batch.sources});
      windows = std::max<size_t>(windows, batch.windows);
    }
    projections_.reserve(rows * widths_.projection);
    row_states_.reserve(rows * widths_.row_state / 4);
    spilled_.reserve(recurrence_blocks(windows) * widths_.spilled);
    for (Buffer<float>& buffer : dense_) buffer.reserve(windows * widths_.dense);
    scores_.reserve(count);
    pinned_scores_.reserve(count);
  }

  void run_gru_layer(const GeneralNetwork& network, size_t index, const Batch& batch) {
    const GeneralNetwork::GruLayer& layer = network.gru[index];
    Product product{row_states_.data(),           layer.input, projections_.data(), batch.rows, layer.inputs,
                    6 * kTile * layer.unit_tiles, true};
    if (index == 0) {
      product.values = x_ + batch.first_source * layer.inputs;
      product.rows = batch.sources;
      product.is_float16 = false;
    }
    if (product.rows > 0) stream_->multiply(product);

    const bool is_last = index + 1 == network.gru.size();
    const bool is_spilled = spills(layer.unit_tiles);
    const Launch grid{Kernel::recurrence, recurrence_blocks(batch.windows),
                      kWarp * std::min<size_t>(layer.unit_tiles, kRecurrenceWarps),
                      is_spilled ? 0 : state_bytes(layer.unit_tiles)};
    launch(
        *stream_, grid,
        RecurrenceArguments{.sequences = windows_ + batch.first_window,
                            .windows = batch.windows,
                            .first_row = batch.first_row,
                            .source = index == 0 ? source_ : nullptr,
                            .first_source = batch.first_source,
                            .unit_tiles = static_cast<int>(layer.unit_tiles),
                            .projections = reinterpret_cast<const Float4*>(projections_.data()),
                            .weights = layer.recurrent,
                            .biases = layer.biases,
                            .spilled_states = is_spilled ? spilled_.data() : nullptr,
                            .row_states = is_last ? nullptr : row_states_.data(),
                            .last_states = is_last ? reinterpret_cast<Float4*>(dense_[0].data()) : nullptr});
  }

  // The members' logits are summed in `scores_`.
  void run_dense_layers(const GeneralNetwork& network, const Batch& batch) {
    for (size_t index = 0; index < network.dense.size(); ++index) {
      const GeneralNetwork::DenseLayer& layer = network.dense[index];
      const bool is_output = index + 1 == network.dense.size();
      float* result = is_output ? scores_.data() + batch.first_window : dense_[(index + 1) % 2].data();
      stream_->multiply({.values = dense_[index % 2].data(),
                         .weights = layer.weights,
                         .result = result,
                         .rows = batch.windows,
                         .inputs = layer.inputs,
                         .outputs = layer.outputs,
                         .accumulates = is_output && &network != &members_.front()});
      if (!is_output) activate(result, batch.windows, layer, false);
    }
  }

  void activate(float* values, size_t rows, const GeneralNetwork::DenseLayer& layer, bool is_output) {
    const size_t count = rows * layer.outputs;
    launch(*stream_, {Kernel::activation, divide_up(count, kActivationThreads), kActivationThreads},
           ActivationArguments{values, layer.bias, static_cast<uint32_t>(count),
                               static_cast<uint32_t>(layer.outputs), is_output});
  }

  std::span<const GeneralNetwork> members_;
  Widths widths_;
  size_t most_bytes_;

  Parcel parcel_;
  const float* x_ = nullptr;  // these three are in the parcel
  const uint32_t* source_ = nullptr;
  const Sequence* windows_ = nullptr;

  Buffer<float> projections_;
  Buffer<Half4> row_states_;
  Buffer<Float4> spilled_;
  std::array<Buffer<float>, 2> dense_;
  Buffer<float> scores_;
  PinnedBuffer<float> pinned_scores_;
  std::unique_ptr<Stream> stream_;  // last, so that it stops before its memory goes
};

GeneralPath::GeneralPath(const Gpu& gpu, std::span<const Network> members, const Budget& budget)
    : constants_(gpu),
      members_(keep_general(members, constants_)),
      workspaces_(budget.general_streams, [this, &gpu, budget] {
        return std::make_unique<Workspace>(gpu, members_, budget.general_bytes);
      }) {}

GeneralPath::~GeneralPath() = default;

std::vector<float> GeneralPath::score(const Sequences& sequences) const {
  if (sequences.windows.empty()) return {};
  std::vector<float> scores =
      workspaces_.use([&](Workspace& workspace) { return workspace.score(sequences); });
  if (std::any_of(scores.begin(), scores.end(), [](float score) { return std::isnan(score); })) {
    throw std::runtime_error(
        "the GPU gave a score that is not a number, as it does for weights above 20,000. Use --device cpu");
  }
  return scores;
}

}  // namespace metarnn::gpu
