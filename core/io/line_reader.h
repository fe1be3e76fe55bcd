// The lines of a plain or compressed text file: one at a time, or in chunks for other threads to parse.
#pragma once

#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string_view>

#include "core/io/byte_reader.h"

namespace metarnn {

inline constexpr size_t kLongestLine = size_t{64} << 20;

// Removes the first line, with its end, from `text`, and returns it without LF or CRLF.
inline std::string_view take_line(std::string_view& text) {
  const size_t end = text.find('\n');
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// Whole lines with their ends; the file's last may have none. Reusing a chunk reuses its memory.
class LineChunk {
 public:
  std::string_view text() const { return {data_.get(), size_}; }
  uint64_t first_line() const { return first_line_; }

 private:
  friend class LineReader;
  void reserve(size_t capacity);

  std::unique_ptr<char[]> data_;
  size_t size_ = 0;
  size_t capacity_ = 0;
  uint64_t first_line_ = 1;
};

class LineReader {
 public:
  // A UTF-8 byte order mark is dropped. A file that is not text, such as UTF-16 or a workbook, is refused.
  explicit LineReader(const Path& path) : LineReader(ByteReader(path)) {}
  explicit LineReader(ByteReader bytes);

  const std::string& name() const { return bytes_.name(); }
  const ByteReader& bytes() const { return bytes_; }

  // The next line, valid until the next call.
  std::optional<std::string_view> next();
  // Of the line that next() last gave, from 1.
  uint64_t line_number() const { return lines_given_; }
  // The lines that are already read but not yet given; empty only at the end of the file.
  std::string_view peek();
  // The next lines, about `bytes` of them. False at the end of the file.
  bool next_chunk(LineChunk& chunk, size_t bytes);

 private:
  void fill(LineChunk& chunk, size_t bytes);

  ByteReader bytes_;
  LineChunk current_;
  std::string_view rest_;     // of current_
  std::string partial_line_;  // follows it
  uint64_t lines_given_ = 0;
};

}  // namespace metarnn
