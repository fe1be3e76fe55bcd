#include "core/io/checksum.h"

#include <isa-l/crc.h>

#include <algorithm>

namespace metarnn {

uint32_t crc32c(std::span<const std::byte> bytes, uint32_t so_far) {
  constexpr size_t kLongestCall = size_t{1} << 30;
  uint32_t state = ~so_far;
  while (!bytes.empty()) {
    const size_t size = std::min(bytes.size(), kLongestCall);
    auto* data = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(bytes.data()));
    state = crc32_iscsi(data, static_cast<int>(size), state);
    bytes = bytes.subspan(size);
  }
  return ~state;
}

}  // namespace metarnn
