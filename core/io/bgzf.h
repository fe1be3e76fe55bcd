// BGZF blocks, made and unpacked by pure functions, so that any thread can work on any block.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace metarnn {

// The most text that we put in one block.
inline constexpr size_t kBgzfBlockText = 0xff00;
inline constexpr size_t kBgzfHeaderSize = 18;

// `quick` makes VCF a fifth larger than bgzip does, at four times its speed; `thorough`, an eighth at three
// times.
enum class Effort : uint8_t { quick, thorough };

// Appends `text` to `blocks` as BGZF blocks, each but the last full. `sizes` gets each block's compressed
// size.
void append_bgzf(std::string_view text, std::string& blocks, std::vector<size_t>* sizes = nullptr,
                 Effort effort = Effort::quick);
// What must end every BGZF file.
const std::string& bgzf_end_block();

// The size of the whole block that starts with these kBgzfHeaderSize bytes; nothing if no block starts so.
std::optional<size_t> bgzf_block_size(std::string_view header);
// The size of the text that a whole block declares; nothing if no block can hold that much.
std::optional<size_t> bgzf_text_size(std::string_view block);
// `text` has that size. False if the block is damaged.
bool inflate_bgzf(std::string_view block, std::span<char> text);

}  // namespace metarnn
