// A progress bar with rate and time left. It draws on standard error, and only once a program asks for bars.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace metarnn {

class Progress {
 public:
  static void show_bars(bool show);

  // `total` is 0 where it is not known.
  Progress(std::string label, uint64_t total, std::string unit);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Safe to call from several threads.
  void advance(uint64_t count);

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  uint64_t total_;
  std::string unit_;
  std::atomic<uint64_t> done_ = 0;
  std::mutex drawing_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point drawn_ = started_;
};

}  // namespace metarnn
