#include "core/io/text_chunk.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/io/bgzf.h"
#include "core/io/line_reader.h"

namespace metarnn {
namespace {

constexpr size_t kChunkText = size_t{1} << 20;
// Before a chunk's own text, so that the start of its first line can be put there without moving the rest.
constexpr size_t kHeadroom = size_t{1} << 16;

// Appends text[from, to), making and removing the edits that end by `to`.
void append_edited(std::string_view text, size_t from, size_t to, std::span<const TextEdit>& edits,
                   std::string& out) {
  for (; !edits.empty() && edits.front().end <= to; edits = edits.subspan(1)) {
    out += text.substr(from, edits.front().begin - from);
    out += edits.front().text;
    from = edits.front().end;
  }
  out += text.substr(from, to - from);
}

}  // namespace

void TextChunk::append_plain(std::span<const TextEdit> edits, std::string& out) const {
  append_edited(text(), 0, text().size(), edits, out);
}

void TextChunk::append_compressed(std::span<const TextEdit> edits, std::string& out) const {
  thread_local std::string changed;
  size_t done = 0;
  const auto compress_up_to = [&](size_t end) {
    changed.clear();
    append_edited(text(), done, end, edits, changed);
    append_bgzf(changed, out, nullptr, Effort::thorough);
  };
  for (const Block& block : blocks_) {
    if (block.begin < begin_ || block.end > end_) continue;
    const size_t begin = block.begin - begin_;
    const size_t end = block.end - begin_;
    const auto next_edit = std::ranges::upper_bound(edits, begin, {}, &TextEdit::end);
    const bool is_touched = next_edit != edits.end() && next_edit->begin < end;
    const bool is_compressed = block.stored.size() < end - begin;
    if (is_touched || !is_compressed) continue;
    compress_up_to(begin);
    out += block.stored;
    done = end;
  }
  compress_up_to(text().size());
}

void TextChunk::grow(size_t size) {
  if (buffer_.size() < size) buffer_.resize(size);
}

void TextChunk::clear(size_t at) {
  grow(at);
  begin_ = end_ = at;
  blocks_.clear();
}

void TextChunk::append(TextChunk& other, size_t from) {
  const std::string_view moved = other.text().substr(from);
  const size_t start = other.begin_ + from;
  grow(end_ + moved.size());
  moved.copy(buffer_.data() + end_, moved.size());
  const auto first = std::ranges::lower_bound(other.blocks_, start, {}, &Block::begin);
  for (Block& block : std::span(first, other.blocks_.end())) {
    if (block.end > other.end_) break;
    blocks_.push_back(
        {block.begin - start + end_, block.end - start + end_, block.file_offset, std::move(block.stored)});
  }
  other.blocks_.erase(first, other.blocks_.end());
  end_ += moved.size();
  other.end_ = start;
}

void TextChunk::prepend(TextChunk& other) {
  const std::string_view moved = other.text();
  if (moved.size() > begin_ || !other.blocks_.empty()) {
    other.append(*this, 0);
    std::swap(buffer_, other.buffer_);
    std::swap(blocks_, other.blocks_);
    begin_ = other.begin_;
    end_ = other.end_;
  } else {
    // A block that a range cuts into is about to lose more of its text.
    if (!blocks_.empty() && blocks_.front().begin < begin_) blocks_.erase(blocks_.begin());
    begin_ -= moved.size();
    moved.copy(buffer_.data() + begin_, moved.size());
  }
  other.clear();
}

ChunkReader::ChunkReader(SniffedFile file) : file_(std::move(file)) {
  if (file_.format().compression == bgzf) return;
  bytes_.emplace(file_.name(), file_.size(),
                 [this](std::span<std::byte> buffer) { return file_.read(buffer); });
}

bool ChunkReader::read(TextChunk& chunk) {
  if (ended_) return false;
  chunk.clear(kHeadroom);
  if (bytes_) {
    // In steps, so that a small file does not pay for clearing a whole chunk.
    for (size_t step = kChunkText / 16; !ended_ && chunk.text().size() < kChunkText;) {
      chunk.grow(chunk.end_ + step);
      const size_t size = bytes_->read({chunk.buffer_.data() + chunk.end_, step});
      chunk.end_ += size;
      ended_ = size < step;
    }
  } else {
    read_blocks(chunk);
  }
  chunk.is_last_ = ended_;
  return true;
}

void ChunkReader::read_blocks(TextChunk& chunk) {
  if (range_ < ranges_.size()) {
    const FileRange range = ranges_[range_];
    const bool starts_range = !std::exchange(in_range_, true);
    if (starts_range && file_offset_ != range.begin >> 16) file_.seek(file_offset_ = range.begin >> 16);
    for (size_t stored = 0; in_range_ && std::max(chunk.text().size(), stored) < kChunkText;) {
      const uint64_t offset = file_offset_;
      const size_t start = chunk.end_;
      in_range_ = offset << 16 < range.end && read_block(chunk);
      stored += file_offset_ - offset;
      if (in_range_ && offset == range.end >> 16) {
        chunk.end_ = std::min(chunk.end_, start + (range.end & 0xffff));
        in_range_ = false;
      }
    }
    if (starts_range) chunk.begin_ = std::min(chunk.end_, chunk.begin_ + (range.begin & 0xffff));
    if (!in_range_) ++range_;
  }
  ended_ = range_ == ranges_.size();
}

bool ChunkReader::read_block(TextChunk& chunk) {
  std::string stored(kBgzfHeaderSize, '\0');
  const auto read_from = [&](size_t at) {
    return at + file_.read(std::as_writable_bytes(std::span(stored).subspan(at)));
  };
  size_t size = read_from(0);
  if (size == 0) {
    if (!after_end_block_) reject_missing_end_block(file_.name());
    return false;
  }
  if (size == kBgzfHeaderSize) {
    const auto block_size = bgzf_block_size(stored);
    if (!block_size) reject_damage(file_offset_);
    stored.resize(*block_size);
    size = read_from(kBgzfHeaderSize);
  }
  if (size < stored.size()) {
    reject("{}: the BGZF data stops midway, so the file was cut short. Copy or download it again",
           file_.name());
  }
  const auto text_size = bgzf_text_size(stored);
  if (!text_size) reject_damage(file_offset_);
  after_end_block_ = text_size == 0;
  chunk.blocks_.push_back({chunk.end_, chunk.end_ + *text_size, file_offset_, std::move(stored)});
  chunk.end_ += *text_size;
  file_offset_ += size;
  return true;
}

void ChunkReader::inflate(TextChunk& chunk) const {
  if (!chunk.blocks_.empty()) chunk.grow(chunk.blocks_.back().end);
  for (const TextChunk::Block& block : chunk.blocks_) {
    if (!inflate_bgzf(block.stored, std::span(chunk.buffer_).subspan(block.begin, block.end - block.begin))) {
      reject_damage(block.file_offset);
    }
  }
}

void ChunkReader::align(TextChunk& chunk) {
  const size_t last_end = chunk.text().rfind('\n');
  if (last_end == std::string_view::npos && !chunk.is_last_) {
    carried_.append(chunk, 0);
    if (carried_.text().size() > kLongestLine) {
      reject("{}: has a line that is longer than the limit of {} MiB", file_.name(), kLongestLine >> 20);
    }
    return;
  }
  const size_t whole_lines = carried_.text().size() + last_end + 1;
  chunk.prepend(carried_);
  if (!chunk.is_last_) carried_.append(chunk, whole_lines);
}

void ChunkReader::put_back(TextChunk& chunk, size_t from) {
  TextChunk both;
  both.append(chunk, from);
  both.append(carried_, 0);
  carried_ = std::move(both);
  if (!chunk.is_last_) return;
  // One more chunk, which reads nothing, will deliver it.
  ended_ = false;
}

void ChunkReader::restrict_to(std::vector<FileRange> ranges) {
  // The ranges may stop short of where a cut would show.
  std::string end(bgzf_end_block().size(), '\0');
  file_.seek(file_.size() - std::min(file_.size(), end.size()));
  file_.read(std::as_writable_bytes(std::span(end)));
  if (end != bgzf_end_block()) reject_missing_end_block(file_.name());
  file_offset_ = file_.size();
  ranges_ = std::move(ranges);
  range_ = 0;
  in_range_ = false;
  carried_.clear();
}

void ChunkReader::reject_damage(uint64_t file_offset) const {
  reject("{}: the BGZF data is damaged near byte {}. Copy or download it again", file_.name(), file_offset);
}

}  // namespace metarnn
