// Text in chunks of whole lines, for a program that changes a few lines and passes the rest on. A chunk of a
// BGZF file keeps its compressed blocks: any thread can inflate them, and those that no edit touches are
// written out again as they came, which spares most of the cost of compression.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/byte_reader.h"
#include "core/io/htslib.h"

namespace metarnn {

// From one BGZF virtual offset up to another.
struct FileRange {
  uint64_t begin = 0;
  uint64_t end = UINT64_MAX;
};

// Replaces [begin, end) of a chunk's text.
struct TextEdit {
  size_t begin;
  size_t end;
  std::string text;
};

// Reusing a chunk reuses its memory.
class TextChunk {
 public:
  // Whole lines with their ends; the file's last may have none.
  std::string_view text() const { return {buffer_.data() + begin_, end_ - begin_}; }
  // Both append the text with `edits` made, which are in order and do not overlap.
  void append_plain(std::span<const TextEdit> edits, std::string& out) const;
  void append_compressed(std::span<const TextEdit> edits, std::string& out) const;

 private:
  friend class ChunkReader;
  struct Block {
    size_t begin;  // of its text in buffer_
    size_t end;
    uint64_t file_offset;
    std::string stored;
  };

  void grow(size_t size);
  // Each moves text, with the blocks that lie wholly inside it, between the ends of two chunks.
  void append(TextChunk& other, size_t from);
  void prepend(TextChunk& other);
  void clear(size_t at = 0);

  std::vector<char> buffer_;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::vector<Block> blocks_;
  bool is_last_ = false;
};

// A chunk goes through read, inflate and align. Chunks take the first and last steps in order, one at a time.
class ChunkReader {
 public:
  // The file is plain, gzip or BGZF. Damage and truncation are InputErrors.
  explicit ChunkReader(SniffedFile file);
  ChunkReader(const ChunkReader&) = delete;
  ChunkReader& operator=(const ChunkReader&) = delete;

  const SniffedFile& file() const { return file_; }
  bool is_bgzf() const { return !bytes_; }
  // How many of the file's bytes have been read.
  uint64_t file_offset() const { return bytes_ ? bytes_->file_offset() : file_offset_; }

  // False at the end of the file.
  bool read(TextChunk& chunk);
  void inflate(TextChunk& chunk) const;
  // Leaves whole lines, and perhaps none.
  void align(TextChunk& chunk);

  // The next chunk will start with the latest one's text from `from` on.
  void put_back(TextChunk& chunk, size_t from);
  // From now on reads only these parts of a BGZF file. They are in order and hold whole lines.
  void restrict_to(std::vector<FileRange> ranges);

 private:
  void read_blocks(TextChunk& chunk);
  bool read_block(TextChunk& chunk);
  [[noreturn]] void reject_damage(uint64_t file_offset) const;

  SniffedFile file_;
  std::optional<ByteReader> bytes_;  // unless the file is BGZF
  std::vector<FileRange> ranges_{FileRange{}};
  size_t range_ = 0;
  bool in_range_ = false;
  uint64_t file_offset_ = 0;
  bool after_end_block_ = false;
  bool ended_ = false;
  TextChunk carried_;  // the start of a line that ends in a later chunk
};

}  // namespace metarnn
