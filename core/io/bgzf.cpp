#include "core/io/bgzf.h"

#include <htslib/bgzf.h>

#include "core/error.h"

namespace metarnn {
namespace {

size_t append_block(std::string_view text, std::string& blocks) {
  constexpr int kLevel = 2;
  const size_t start = blocks.size();
  size_t size = BGZF_MAX_BLOCK_SIZE;
  blocks.resize(start + size);
  if (bgzf_compress(&blocks[start], &size, text.data(), text.size(), kLevel) != 0)
    fail("BGZF compression failed");
  blocks.resize(start + size);
  return size;
}

}  // namespace

void append_bgzf(std::string_view text, std::string& blocks, std::vector<size_t>* sizes) {
  for (size_t at = 0; at < text.size(); at += kBgzfBlockText) {
    const size_t size = append_block(text.substr(at, kBgzfBlockText), blocks);
    if (sizes != nullptr) sizes->push_back(size);
  }
}

const std::string& bgzf_end_block() {
  static const std::string block = [] {
    std::string empty;
    append_block("", empty);
    return empty;
  }();
  return block;
}

}  // namespace metarnn
