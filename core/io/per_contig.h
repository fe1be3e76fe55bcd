#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "core/genome/locus.h"

namespace metarnn {

// Something that a file holds for each chromosome, loaded by the first thread that needs it.
template <typename T>
class PerContig {
 public:
  template <typename Load>
  const T& get(Contig contig, Load load) const {
    Slot& slot = slots_.at(index(contig));
    if (!slot.loaded.load(std::memory_order_acquire)) {
      const std::scoped_lock lock(slot.loading);
      if (!slot.loaded.load(std::memory_order_relaxed)) slot.value = load();
      slot.loaded.store(true, std::memory_order_release);
    }
    return slot.value;
  }

 private:
  struct Slot {
    std::atomic<bool> loaded = false;
    std::mutex loading;
    T value;
  };

  mutable std::array<Slot, kContigCount> slots_;
};

}  // namespace metarnn
