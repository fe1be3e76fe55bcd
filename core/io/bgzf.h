// BGZF compression as a pure function, so that the thread that made some text can also compress it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace metarnn {

// The most text that one block holds.
inline constexpr size_t kBgzfBlockText = 0xff00;

// Appends `text` to `blocks` as BGZF blocks, each but the last full. `sizes` gets each block's compressed
// size.
void append_bgzf(std::string_view text, std::string& blocks, std::vector<size_t>* sizes = nullptr);
// What must end every BGZF file.
const std::string& bgzf_end_block();

}  // namespace metarnn
