#include "core/io/field_scan.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/io/field_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metarnn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kStride = 64;

// Bit i is set where text[at + i] is `byte`.
HWY_INLINE uint64_t matches(std::string_view text, size_t at, char byte) {
  const hn::CappedTag<uint8_t, kStride> d;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data() + at);
  std::array<uint8_t, kStride> tail;
  const size_t missing = kStride - std::min(kStride, text.size() - at);
  size_t overlap = 0;
  if (text.size() >= kStride) {
    overlap = missing;  // a short last stride starts early
    bytes -= overlap;
  } else {
    tail.fill(static_cast<uint8_t>(~byte));
    std::memcpy(tail.data(), bytes, text.size() - at);
    bytes = tail.data();
  }
  uint64_t found = 0;
  for (size_t lane = 0; lane < kStride; lane += hn::Lanes(d)) {
    uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Eq(hn::LoadU(d, bytes + lane), hn::Set(d, static_cast<uint8_t>(byte))),
                      reinterpret_cast<uint8_t*>(&bits));
    found |= bits << lane;
  }
  return found >> overlap;
}

size_t count_byte_simd(std::string_view text, char byte) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += kStride) count += hwy::PopCount(matches(text, at, byte));
  return count;
}

size_t find_text_simd(std::string_view text, std::string_view word) {
  const size_t last = word.size() - 1;
  for (size_t at = 0; at + last < text.size(); at += kStride) {
    for (uint64_t bits = matches(text, at, word[0]) & matches(text, at + last, word[last]); bits != 0;
         bits &= bits - 1) {
      const size_t start = at + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
      if (text.substr(start).starts_with(word)) return start;
    }
  }
  return text.size();
}

size_t pick_fields_simd(std::string_view line, char separator, std::span<const uint32_t> wanted,
                        std::span<std::string_view> fields) {
  size_t field = 0;
  size_t field_start = 0;
  size_t picked = 0;
  size_t next = wanted.empty() ? SIZE_MAX : wanted[0];
  for (size_t at = 0; at < line.size(); at += kStride) {
    uint64_t bits = matches(line, at, separator);
    if (const size_t count = hwy::PopCount(bits); field + count < next) {
      field += count;
      continue;
    }
    for (; bits != 0; bits &= bits - 1, ++field) {
      const size_t end = at + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
      if (field == next) {
        fields[picked++] = {line.data() + field_start, end - field_start};
        next = picked < wanted.size() ? wanted[picked] : SIZE_MAX;
      }
      field_start = end + 1;
    }
  }
  if (field == next) fields[picked] = line.substr(field_start);
  return field + 1;
}

}  // namespace
}  // namespace metarnn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metarnn {

HWY_EXPORT(count_byte_simd);
HWY_EXPORT(find_text_simd);
HWY_EXPORT(pick_fields_simd);

size_t count_byte(std::string_view text, char byte) {
  return HWY_DYNAMIC_DISPATCH(count_byte_simd)(text, byte);
}

size_t find_text(std::string_view text, std::string_view word) {
  return HWY_DYNAMIC_DISPATCH(find_text_simd)(text, word);
}

size_t pick_fields(std::string_view line, char separator, std::span<const uint32_t> wanted,
                   std::span<std::string_view> fields) {
  return HWY_DYNAMIC_DISPATCH(pick_fields_simd)(line, separator, wanted, fields);
}

}  // namespace metarnn
#endif
