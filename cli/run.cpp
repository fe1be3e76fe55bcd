#include <sys/resource.h>

#include <algorithm>
#include <utility>

#include "cli/command.h"
#include "core/error.h"
#include "core/text.h"

namespace metarnn::cli {

Run::Run(std::string command_line, size_t threads, bool quiet, std::vector<Path> inputs)
    : command_line_(std::move(command_line)), threads_(threads), quiet_(quiet), inputs_(std::move(inputs)) {}

Path Run::check_output(Path path) const {
  std::error_code ignored;
  if (is_standard_stream(path) || !is_regular_file(path, ignored)) return path;
  for (const Path& input : inputs_) {
    if (equivalent(is_standard_stream(input) ? "/dev/stdin" : input, path, ignored)) {
      reject("{}: is also an input, and would be overwritten. Choose another name for the output",
             path.string());
    }
  }
  return path;
}

void Run::say(std::string_view line) const {
  if (!quiet_) fmt::print(stderr, "{}\n", line);
}

void Run::summarize(const Tally& counts, std::string_view outcome) const {
  size_t width = 0;
  for (const auto& [reason, count] : counts.entries()) width = std::max(width, with_commas(count).size());
  for (const auto& [reason, count] : counts.entries())
    say(fmt::format("  {:>{}}  {}", with_commas(count), width, reason));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started_;
  say(fmt::format("{} ({:.2f} s, {} MB at peak)", outcome, elapsed.count(), usage.ru_maxrss / 1000));
}

}  // namespace metarnn::cli
