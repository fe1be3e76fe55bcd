#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace metarnn {

// CRC32C. Pass an earlier result as `so_far` to continue it.
uint32_t crc32c(std::span<const std::byte> bytes, uint32_t so_far = 0);

}  // namespace metarnn
