#include "core/io/line_reader.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/io/field_scan.h"
#include "core/text.h"

namespace metarnn {

void LineChunk::reserve(size_t capacity) {
  if (capacity <= capacity_) return;
  capacity_ = capacity + capacity / 4;
  auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
  if (size_ > 0) std::memcpy(larger.get(), data_.get(), size_);
  data_ = std::move(larger);
}

LineReader::LineReader(ByteReader bytes) : bytes_(std::move(bytes)) {
  const std::string_view start = peek().substr(0, 4096);
  if (start.starts_with("\x89HDF")) reject("{}: is an HDF5 file, where a text file is needed", name());
  if (start.find('\0') != std::string_view::npos) {
    reject("{}: is not UTF-8 text. If it is a workbook, a zip archive or UTF-16 text, save it as UTF-8 text",
           name());
  }
  if (std::string_view lines = rest_; trim(take_line(lines)).find('\r') != std::string_view::npos) {
    reject("{}: its lines end in a carriage return alone. Save it with Unix or Windows line ends", name());
  }
  if (start.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
}

void LineReader::fill(LineChunk& chunk, size_t bytes) {
  chunk.size_ = 0;
  chunk.reserve(partial_line_.size() + bytes);
  chunk.size_ = partial_line_.copy(chunk.data_.get(), partial_line_.size());
  partial_line_.clear();
  while (true) {
    const size_t got = bytes_.read({chunk.data_.get() + chunk.size_, bytes});
    const size_t last_end = std::string_view(chunk.data_.get() + chunk.size_, got).rfind('\n');
    const size_t before = std::exchange(chunk.size_, chunk.size_ + got);
    if (got < bytes) return;
    if (last_end != std::string_view::npos) {
      partial_line_ = chunk.text().substr(before + last_end + 1);
      chunk.size_ -= partial_line_.size();
      return;
    }
    if (chunk.size_ > kLongestLine) {
      reject("{}, line {}: is longer than the limit of {} MiB", name(), lines_given_ + 1, kLongestLine >> 20);
    }
    chunk.reserve(chunk.size_ + bytes);
  }
}

std::string_view LineReader::peek() {
  if (rest_.empty()) {
    fill(current_, size_t{1} << 18);
    rest_ = current_.text();
  }
  return rest_;
}

std::optional<std::string_view> LineReader::next() {
  if (peek().empty()) return {};
  ++lines_given_;
  return take_line(rest_);
}

bool LineReader::next_chunk(LineChunk& chunk, size_t bytes) {
  if (rest_.empty()) {
    fill(chunk, bytes);
  } else {
    chunk.size_ = 0;
    chunk.reserve(rest_.size());
    chunk.size_ = std::exchange(rest_, {}).copy(chunk.data_.get(), chunk.capacity_);
  }
  chunk.first_line_ = lines_given_ + 1;
  lines_given_ += count_byte(chunk.text(), '\n');
  return chunk.size_ > 0;
}

}  // namespace metarnn
