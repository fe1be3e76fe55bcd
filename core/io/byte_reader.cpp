#include "core/io/byte_reader.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "core/error.h"
#include "core/io/checksum.h"

namespace metarnn {

ByteReader::ByteReader(const Path& path)
    : ByteReader(std::make_shared<FileDescriptor>(FileDescriptor::for_reading(path))) {}

ByteReader::ByteReader(const std::shared_ptr<FileDescriptor>& file)
    : ByteReader(file->name(), file->size(),
                 [file](std::span<std::byte> buffer) { return file->read(buffer); }) {}

ByteReader::ByteReader(std::string name, uint64_t size, Source source)
    : name_(std::move(name)), file_size_(size), source_(std::move(source)), stored_(size_t{1} << 18) {
  refill();
  const std::string_view start(reinterpret_cast<const char*>(unread_.data()), unread_.size());
  if (!start.starts_with("\x1f\x8b")) return;
  gzip_ = std::make_unique<inflate_state>();
  isal_inflate_init(gzip_.get());
  gzip_->crc_flag = ISAL_GZIP;
  constexpr int kHasExtraField = 4;
  bgzf_ = start.size() >= 14 && (start[3] & kHasExtraField) != 0 && start.substr(12, 2) == "BC";
}

ByteReader::ByteReader(ByteReader&&) noexcept = default;
ByteReader::~ByteReader() = default;

size_t ByteReader::read_file(std::span<std::byte> buffer) {
  const size_t size = source_(buffer);
  file_offset_ += size;
  checksum_ = crc32c(buffer.first(size), checksum_);
  return size;
}

bool ByteReader::refill() {
  // ISA-L 2.30 mishandles a gzip header that arrives in two parts, so the next header is always whole here.
  constexpr size_t kLongestHeader = 4096;
  if (unread_.size() < kLongestHeader) {
    const size_t kept = unread_.size();
    if (kept > 0) std::memmove(stored_.data(), unread_.data(), kept);
    unread_ = std::span(stored_).first(kept + read_file(std::span(stored_).subspan(kept)));
  }
  return !unread_.empty();
}

size_t ByteReader::read(std::span<char> buffer) {
  if (gzip_) return inflate(buffer);
  const size_t buffered = std::min(buffer.size(), unread_.size());
  if (buffered > 0) std::memcpy(buffer.data(), unread_.data(), buffered);
  unread_ = unread_.subspan(buffered);
  return buffered + read_file(std::as_writable_bytes(buffer.subspan(buffered)));
}

size_t ByteReader::inflate(std::span<char> buffer) {
  inflate_state& state = *gzip_;
  size_t done = 0;
  while (done < buffer.size()) {
    const bool more = refill();
    if (state.block_state == ISAL_BLOCK_FINISH) {
      if (!more && bgzf_ && state.total_out != 0) {
        reject("{}: the BGZF end block is missing, so the file was cut short. Copy or download it again",
               name());
      }
      if (!more) break;
      isal_inflate_reset(&state);
      state.crc_flag = ISAL_GZIP;
    }
    const auto room = static_cast<uint32_t>(std::min<size_t>(buffer.size() - done, size_t{1} << 30));
    state.next_in = reinterpret_cast<uint8_t*>(unread_.data());
    state.avail_in = static_cast<uint32_t>(unread_.size());
    state.next_out = reinterpret_cast<uint8_t*>(&buffer[done]);
    state.avail_out = room;
    if (isal_inflate(&state) != ISAL_DECOMP_OK) {
      reject("{}: the gzip data is damaged near byte {}. Copy or download it again", name(),
             file_offset_ - state.avail_in);
    }
    unread_ = unread_.last(state.avail_in);
    done += room - state.avail_out;
    if (!more && state.avail_out == room && state.block_state != ISAL_BLOCK_FINISH) {
      reject("{}: the gzip data stops midway, so the file was cut short. Copy or download it again", name());
    }
  }
  return done;
}

}  // namespace metarnn
