#include "bench/rates/cpu_limits.h"

#include <algorithm>
#include <atomic>
#include <fstream>

#include "core/text.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/rates/cpu_limits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metarnn::bench::HWY_NAMESPACE {

// Ten sums that do not wait for each other keep two FMA units full. Returns how many multiply-adds it did.
size_t multiply_add(float factor, std::atomic<float>& result) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr size_t kRounds = 1 << 16;
  const hn::ScalableTag<float> tag;
  const auto f = hn::Set(tag, factor);
  auto a = hn::Iota(tag, 0), b = hn::Iota(tag, 1), c = hn::Iota(tag, 2), d = hn::Iota(tag, 3),
       e = hn::Iota(tag, 4);
  auto p = hn::Iota(tag, 5), q = hn::Iota(tag, 6), r = hn::Iota(tag, 7), s = hn::Iota(tag, 8),
       t = hn::Iota(tag, 9);
  for (size_t round = 0; round < kRounds; ++round) {
    a = hn::MulAdd(a, f, f), b = hn::MulAdd(b, f, f), c = hn::MulAdd(c, f, f), d = hn::MulAdd(d, f, f);
    e = hn::MulAdd(e, f, f), p = hn::MulAdd(p, f, f), q = hn::MulAdd(q, f, f), r = hn::MulAdd(r, f, f);
    s = hn::MulAdd(s, f, f), t = hn::MulAdd(t, f, f);
  }
  const auto sum =
      hn::Add(hn::Add(hn::MulAdd(a, b, c), hn::MulAdd(d, e, p)), hn::MulAdd(q, r, hn::Add(s, t)));
  result = hn::GetLane(hn::SumOfLanes(tag, sum));
  return 10 * kRounds * hn::Lanes(tag);
}

}  // namespace metarnn::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metarnn::bench {

HWY_EXPORT(multiply_add);

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name"))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return "";
}

Limits cpu_limits(const Effort& effort) {
  Limits limits;
  std::atomic<float> result = 0;
  limits.multiply_adds = rate_of(effort.seconds, effort.threads, [&](size_t) -> Step {
    return [&result] { return HWY_DYNAMIC_DISPATCH(multiply_add)(0.5F, result); };
  });

  // Together, more than the cache holds.
  const size_t half = std::max<size_t>((size_t{96} << 20) / effort.threads, size_t{8} << 20);
  limits.memory_bytes = rate_of(effort.seconds, effort.threads, [&](size_t) -> Step {
    return [half, bytes = std::vector<char>(2 * half, 1)]() mutable {
      std::copy_n(bytes.data(), half, bytes.data() + half);
      return bytes.size();
    };
  });
  return limits;
}

}  // namespace metarnn::bench
#endif
