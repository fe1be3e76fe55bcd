#include "core/io/bgzf.h"

#include <htslib/hts_endian.h>
#include <libdeflate.h>

#include <array>
#include <memory>
#include <new>

#include "core/error.h"

namespace metarnn {
namespace {

constexpr size_t kLargestBlock = 0x10000;
constexpr size_t kFooterSize = 8;  // CRC32, then the size of the text
// A gzip header with one extra field, BC. Its value follows: the size of the block less one.
constexpr std::string_view kHeaderStart("\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0", 16);

const uint8_t* bytes(std::string_view text) {
  return reinterpret_cast<const uint8_t*>(text.data());
}

struct Free {
  void operator()(libdeflate_compressor* compressor) const { libdeflate_free_compressor(compressor); }
  void operator()(libdeflate_decompressor* decompressor) const { libdeflate_free_decompressor(decompressor); }
};

size_t append_block(std::string_view text, std::string& blocks, Effort effort) {
  thread_local std::array<std::unique_ptr<libdeflate_compressor, Free>, 2> compressors;
  auto& compressor = compressors[static_cast<size_t>(effort)];
  if (!compressor) compressor.reset(libdeflate_alloc_compressor(effort == Effort::quick ? 2 : 4));
  if (!compressor) throw std::bad_alloc();

  std::array<uint8_t, kLargestBlock> block;
  kHeaderStart.copy(reinterpret_cast<char*>(block.data()), kHeaderStart.size());
  const size_t deflated =
      libdeflate_deflate_compress(compressor.get(), text.data(), text.size(), &block[kBgzfHeaderSize],
                                  kLargestBlock - kBgzfHeaderSize - kFooterSize);
  if (deflated == 0) fail("BGZF compression failed");
  const size_t size = kBgzfHeaderSize + deflated + kFooterSize;
  u16_to_le(size - 1, &block[kHeaderStart.size()]);
  u32_to_le(libdeflate_crc32(0, text.data(), text.size()), &block[size - kFooterSize]);
  u32_to_le(text.size(), &block[size - 4]);
  blocks.append(reinterpret_cast<const char*>(block.data()), size);
  return size;
}

}  // namespace

void append_bgzf(std::string_view text, std::string& blocks, std::vector<size_t>* sizes, Effort effort) {
  for (size_t at = 0; at < text.size(); at += kBgzfBlockText) {
    const size_t size = append_block(text.substr(at, kBgzfBlockText), blocks, effort);
    if (sizes != nullptr) sizes->push_back(size);
  }
}

const std::string& bgzf_end_block() {
  // Readers compare these very bytes, and compressors differ in how they spell an empty block.
  static const std::string block =
      std::string(kHeaderStart) + std::string("\x1b\0\x03\0", 4) + std::string(kFooterSize, '\0');
  return block;
}

std::optional<size_t> bgzf_block_size(std::string_view header) {
  constexpr size_t kExtraAt = 10;  // the time and system before it vary
  if (header.substr(0, 4) != kHeaderStart.substr(0, 4) ||
      !header.substr(kExtraAt).starts_with(kHeaderStart.substr(kExtraAt))) {
    return {};
  }
  const size_t size = size_t{le_to_u16(bytes(header) + kHeaderStart.size())} + 1;
  return size > kBgzfHeaderSize + kFooterSize ? std::optional(size) : std::nullopt;
}

std::optional<size_t> bgzf_text_size(std::string_view block) {
  const size_t size = le_to_u32(bytes(block) + block.size() - 4);
  return size <= kLargestBlock ? std::optional(size) : std::nullopt;
}

bool inflate_bgzf(std::string_view block, std::span<char> text) {
  thread_local const std::unique_ptr<libdeflate_decompressor, Free> decompressor(
      libdeflate_alloc_decompressor());
  if (!decompressor) throw std::bad_alloc();
  return libdeflate_gzip_decompress(decompressor.get(), block.data(), block.size(), text.data(), text.size(),
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

}  // namespace metarnn
