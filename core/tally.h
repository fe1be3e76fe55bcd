// Counts by reason, in order of first mention: what a run used and what it skipped, for its closing summary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace metarnn {

class Tally {
 public:
  using Entry = std::pair<std::string, uint64_t>;

  void add(std::string_view reason, uint64_t count = 1) {
    for (Entry& entry : entries_) {
      if (entry.first == reason) {
        entry.second += count;
        return;
      }
    }
    entries_.emplace_back(reason, count);
  }

  // As add, but a count of zero is not mentioned at all.
  void add_if_any(std::string_view reason, uint64_t count) {
    if (count > 0) add(reason, count);
  }

  void add(const Tally& other) {
    for (const Entry& entry : other.entries_) add(entry.first, entry.second);
  }

  uint64_t operator[](std::string_view reason) const {
    for (const Entry& entry : entries_) {
      if (entry.first == reason) return entry.second;
    }
    return 0;
  }

  const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace metarnn
