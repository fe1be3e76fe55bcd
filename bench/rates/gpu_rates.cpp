#include "bench/rates/gpu_rates.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "cuda/fused_path.h"
#include "cuda/gpu_device.h"
#include "cuda/half.h"

namespace metarnn::bench {
namespace {

using namespace gpu;

// What was asked of a GPU since the recording was last cleared.
struct Recording {
  std::vector<std::function<void()>> computing;
  Stream* stream = nullptr;
  size_t copied_bytes = 0;
  size_t waits = 0;
};

class RecordingStream final : public Stream {
 public:
  RecordingStream(std::unique_ptr<Stream> stream, Recording& recording)
      : stream_(std::move(stream)), recording_(recording) {}

  void copy(void* to, const void* from, size_t bytes) override {
    recording_.copied_bytes += bytes;
    stream_->copy(to, from, bytes);
  }
  void launch(const Launch& launch, std::span<const std::byte> arguments) override {
    record([this, launch, kept = std::vector(arguments.begin(), arguments.end())] {
      stream_->launch(launch, kept);
    });
  }
  void multiply(const Product& product) override {
    record([this, product] { stream_->multiply(product); });
  }
  void wait() override {
    recording_.stream = stream_.get();
    ++recording_.waits;
    stream_->wait();
  }

 private:
  void record(std::function<void()> work) { recording_.computing.emplace_back(std::move(work))(); }

  std::unique_ptr<Stream> stream_;
  Recording& recording_;
};

class RecordingGpu final : public Gpu {
 public:
  RecordingGpu(const Gpu& gpu, Recording& recording) : gpu_(gpu), recording_(recording) {}

  std::string description() const override { return gpu_.description(); }
  std::shared_ptr<void> allocate(Memory memory, size_t bytes) const override {
    return gpu_.allocate(memory, bytes);
  }
  std::unique_ptr<Stream> open_stream() const override {
    return std::make_unique<RecordingStream>(gpu_.open_stream(), recording_);
  }

 private:
  const Gpu& gpu_;
  Recording& recording_;
};

// One wait covers enough rounds that its own cost is lost among them.
double stream_rate(Stream& stream, double seconds, size_t each_round, const std::function<void()>& enqueue) {
  size_t rounds = 1;
  const Step step = [&] {
    for (size_t round = 0; round < rounds; ++round) enqueue();
    stream.wait();
    return rounds * each_round;
  };
  const auto make_step = [&](size_t) -> const Step& { return step; };
  const double rounds_a_second = rate_of(seconds / 4, 1, make_step) / static_cast<double>(each_round);
  rounds += static_cast<size_t>(rounds_a_second * seconds / 8);
  return rate_of(seconds, 1, make_step);
}

std::unique_ptr<Device> recording_device(const Gpu& gpu, Recording& recording) {
  // Everything is sent at once, so that it is all still there afterwards.
  return gpu_device(std::make_shared<RecordingGpu>(gpu, recording), GpuPath::fastest,
                    {.window_bytes = std::numeric_limits<size_t>::max()});
}

// `score` returns how many scores it got back.
void replay(Recording& recording, size_t variants, double seconds, const std::function<size_t()>& score,
            Rates& rates) {
  score();
  recording = {};
  const size_t downloaded = score() * sizeof(float);
  if (recording.waits != 1)
    throw std::runtime_error("the benchmark's data does not fit the GPU's budget in one piece");
  rates.uploaded_bytes =
      static_cast<double>(recording.copied_bytes - downloaded) / static_cast<double>(variants);
  rates.kernel = stream_rate(*recording.stream, seconds, variants, [&] {
    for (const std::function<void()>& work : recording.computing) work();
  });
}

Rates block_rates(const std::shared_ptr<const Gpu>& gpu, const Model& model, const Workload& workload,
                  const Effort& effort) {
  Rates rates{.work = work_for(model.shape(), workload)};
  rates.from_host = lane_rate(*gpu_device(gpu)->scorer(model, workload.columns), workload, effort);

  // The general path's projections outgrow the cache with far fewer variants.
  const PlannedBlock block =
      workload.joined(1 + effort.resident_variants / (FusedPath::takes(model.shape()) ? 1 : 16));
  Recording recording;
  const std::unique_ptr<Scorer> scorer = recording_device(*gpu, recording)->scorer(model, workload.columns);
  const std::unique_ptr<Scorer::Lane> lane = scorer->open_lane();
  rates.path = scorer->description();
  const auto score = [&] { return score_block(*lane, block, workload.columns.size()).size(); };
  replay(recording, block.variants, effort.seconds, score, rates);
  return rates;
}

Rates window_rates(const std::shared_ptr<const Gpu>& gpu, const Model& model, const Effort& effort) {
  const Windows batch = random_windows(model.shape(), 1 + effort.resident_variants / 1024, 1);
  const Windows resident = random_windows(model.shape(), 1 + effort.resident_variants / 64, 1);
  Rates rates{"general path, cuBLAS", work_for(model.shape(), resident)};
  rates.from_host = window_rate(*gpu_device(gpu)->window_scorer(model.members), batch, effort);

  Recording recording;
  const std::unique_ptr<WindowScorer> scorer =
      recording_device(*gpu, recording)->window_scorer(model.members);
  std::vector<float> scores(resident.size());
  const auto score = [&] {
    scorer->score(resident, scores);
    return scores.size();
  };
  replay(recording, resident.size(), effort.seconds, score, rates);
  return rates;
}

}  // namespace

Limits gpu_limits(const Gpu& gpu, const Effort& effort) {
  const size_t bytes = 64 * effort.resident_variants;
  const size_t blocks = std::max<size_t>(effort.resident_variants >> 9, 1);
  const int rounds = static_cast<int>(std::min<size_t>(blocks, 256));
  PinnedBuffer<std::byte> pinned(gpu);
  Buffer<std::byte> source(gpu);
  Buffer<std::byte> target(gpu);
  Buffer<float> results(gpu);
  std::fill_n(pinned.reserve(bytes), bytes, std::byte{1});
  source.reserve(bytes);
  target.reserve(bytes);

  // Tensor cores run hotter, and so slower, on real numbers than on zeros.
  std::vector<Half> weights(kProbeProducts * sizeof(WeightTile) / sizeof(Half));
  for (size_t i = 0; i < weights.size(); ++i) weights[i] = to_half(std::sin(static_cast<float>(i)));
  Constants constants(gpu);
  const ProbeArguments probe{reinterpret_cast<const WeightTile*>(constants.keep(weights)),
                             results.reserve(blocks * kProbeThreads), rounds};
  const size_t multiply_adds =
      blocks * kProbeThreads / kWarp * rounds * kProbeProducts * kTile * kTile * kTile;

  const std::unique_ptr<Stream> stream = gpu.open_stream();
  const auto rate = [&](size_t each_round, const std::function<void()>& enqueue) {
    return stream_rate(*stream, effort.seconds, each_round, enqueue);
  };
  Limits limits;
  limits.upload_bytes = rate(bytes, [&] { stream->copy(source.data(), pinned.data(), bytes); });
  limits.memory_bytes = rate(2 * bytes, [&] { stream->copy(target.data(), source.data(), bytes); });
  limits.multiply_adds =
      rate(multiply_adds, [&] { launch(*stream, {Kernel::probe, blocks, kProbeThreads}, probe); });
  return limits;
}

Rates gpu_rates(const std::shared_ptr<const Gpu>& gpu, const Model& model, const Workload& workload,
                const Effort& effort) {
  return model.shape().kind == VariantKind::snv ? block_rates(gpu, model, workload, effort)
                                                : window_rates(gpu, model, effort);
}

}  // namespace metarnn::bench
