// What the fuzzers share. A parser may refuse its input with an InputError; anything else is a finding.
#pragma once

#include <oneapi/tbb/global_control.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/io/file_descriptor.h"

namespace metarnn::fuzz {

using Parser = void (*)(std::string_view bytes);

// In the working folder, and this process's own.
inline Path scratch_file(std::string_view name) {
  return fmt::format("{}.{}", getpid(), name);
}

inline Path as_file(std::string_view bytes) {
  const Path path = scratch_file("input");
  std::filesystem::remove(path);  // truncating a file makes some file systems flush it
  FileDescriptor::for_writing(path, path).write(std::as_bytes(std::span(bytes)));
  return path;
}

inline void require(bool property) {
  if (!property) std::abort();
}

// The input's first byte chooses the parser, from `a`.
inline int run_one(std::span<const Parser> parsers, const uint8_t* data, size_t size) {
  static const tbb::global_control kOneThread(tbb::global_control::max_allowed_parallelism, 1);
  if (size == 0 || data[0] < 'a' || static_cast<size_t>(data[0] - 'a') >= parsers.size()) return -1;
  try {
    parsers[data[0] - 'a']({reinterpret_cast<const char*>(data + 1), size - 1});
  } catch (const InputError& refusal) {
    require(!std::string_view(refusal.what()).empty());
  }
  return 0;
}

}  // namespace metarnn::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
