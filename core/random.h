// Seeded random numbers and stable hashes. The standard library's distributions differ between
// implementations, and a seed must give the same split, model or simulation everywhere.
#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

namespace metarnn {

// The SplitMix64 finaliser (Steele, Lea and Flood 2014).
constexpr uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

// Stored files depend on these values, so they never change.
constexpr uint64_t stable_hash(std::string_view text, uint64_t seed = 0) {
  uint64_t hash = mix_bits(seed + 0x9e3779b97f4a7c15ULL);
  for (const char c : text) hash = mix_bits(hash + static_cast<unsigned char>(c) + 1);
  return hash;
}

class Random {
 public:
  // Streams of one seed are independent: give each parallel task its own.
  explicit Random(uint64_t seed, uint64_t stream = 0) : state_(mix_bits(mix_bits(seed + kStep) + stream)) {}

  uint64_t bits() { return mix_bits(state_ += kStep); }
  // In [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  // In [0, count).
  uint64_t below(uint64_t count) { return static_cast<uint64_t>(uniform() * static_cast<double>(count)); }
  // In [low, high].
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool chance(double probability) { return uniform() < probability; }

  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  static constexpr uint64_t kStep = 0x9e3779b97f4a7c15ULL;
  uint64_t state_;
};

}  // namespace metarnn
