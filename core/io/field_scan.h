// Finding separators in text, with SIMD.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace metarnn {

size_t count_byte(std::string_view text, char byte);
// Where `word`, which is not empty, first occurs; text.size() if nowhere.
size_t find_text(std::string_view text, std::string_view word);

// Sets fields[i] to field number wanted[i] of the line, and returns how many fields the line has. `wanted` is
// strictly ascending; fields that the line lacks are left alone. Unwanted fields cost almost nothing.
size_t pick_fields(std::string_view line, char separator, std::span<const uint32_t> wanted,
                   std::span<std::string_view> fields);

// Sets `ends` to where the first fields of the line end, and looks no further. False if it has no field after
// them.
bool find_field_ends(std::string_view line, char separator, std::span<size_t> ends);

}  // namespace metarnn
