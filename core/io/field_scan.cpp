#include "core/io/field_scan.h"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/io/field_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace metarnn::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr size_t kStride = 64;

HWY_INLINE uint64_t matches_in_stride(const char* text, char byte) {
  const hn::CappedTag<uint8_t, kStride> d;
  const auto* bytes = reinterpret_cast<const uint8_t*>(text);
  uint64_t found = 0;
  _Pragma("GCC unroll 4") for (size_t lane = 0; lane < kStride; lane += hn::Lanes(d)) {
    uint64_t bits = 0;
    hn::StoreMaskBits(d, hn::Eq(hn::LoadU(d, bytes + lane), hn::Set(d, static_cast<uint8_t>(byte))),
                      reinterpret_cast<uint8_t*>(&bits));
    found |= bits << lane;
  }
  return found;
}

// Bit i is set where text[at + i] is `byte`.
HWY_INLINE uint64_t matches(std::string_view text, size_t at, char byte) {
  if (HWY_LIKELY(at + kStride <= text.size())) return matches_in_stride(&text[at], byte);
  if (text.size() >= kStride) {  // a short last stride starts early
    return matches_in_stride(&text[text.size() - kStride], byte) >> (at + kStride - text.size());
  }
  std::array<char, kStride> padded;
  padded.fill(static_cast<char>(~byte));
  text.copy(padded.data(), kStride, at);
  return matches_in_stride(padded.data(), byte);
}

// Of the set bits, the one that has `rank` others below it.
HWY_INLINE uint64_t nth_bit(uint64_t bits, size_t rank) {
#if HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2
  return _pdep_u64(uint64_t{1} << rank, bits);
#else
  for (; rank > 0; --rank) bits &= bits - 1;
  return bits & -bits;
#endif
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
  size_t field = 0;  // that the stride starts in
  size_t field_start = 0;
  size_t picked = 0;
  size_t next = wanted.empty() ? SIZE_MAX : wanted[0];
  for (size_t at = 0; at < line.size(); at += kStride) {
    const uint64_t bits = matches(line, at, separator);
    const auto start_after = [&](uint64_t separators) HWY_ATTR {
      return separators != 0 ? at + std::bit_width(separators) : field_start;
    };
    const size_t next_stride_field = field + hwy::PopCount(bits);
    while (next < next_stride_field) {
      const uint64_t end = nth_bit(bits, next - field);
      const size_t start = start_after(bits & (end - 1));
      fields[picked++] = {line.data() + start, at + hwy::Num0BitsBelowLS1Bit_Nonzero64(end) - start};
      next = picked < wanted.size() ? wanted[picked] : SIZE_MAX;
    }
    field_start = start_after(bits);
    field = next_stride_field;
  }
  if (field == next) fields[picked] = line.substr(field_start);
  return field + 1;
}

bool find_field_ends_simd(std::string_view line, char separator, std::span<size_t> ends) {
  size_t found = 0;
  for (size_t at = 0; at < line.size() && found < ends.size(); at += kStride) {
    for (uint64_t bits = matches(line, at, separator); bits != 0 && found < ends.size(); bits &= bits - 1) {
      ends[found++] = at + hwy::Num0BitsBelowLS1Bit_Nonzero64(bits);
    }
  }
  return found == ends.size();
}

}  // namespace
}  // namespace metarnn::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace metarnn {

HWY_EXPORT(count_byte_simd);
HWY_EXPORT(find_text_simd);
HWY_EXPORT(pick_fields_simd);
HWY_EXPORT(find_field_ends_simd);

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

bool find_field_ends(std::string_view line, char separator, std::span<size_t> ends) {
  return HWY_DYNAMIC_DISPATCH(find_field_ends_simd)(line, separator, ends);
}

}  // namespace metarnn
#endif
