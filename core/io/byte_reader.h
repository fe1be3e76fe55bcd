// The bytes of a file that is plain, gzip or BGZF, whatever its name.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/io/file_descriptor.h"

struct inflate_state;

namespace metarnn {

class ByteReader {
 public:
  // Fills the buffer with the next stored bytes unless they end first, and returns their number.
  using Source = std::function<size_t(std::span<std::byte>)>;

  explicit ByteReader(const Path& path);
  // For a file that is already open. `size` is 0 where it is not known.
  ByteReader(std::string name, uint64_t size, Source source);
  ByteReader(ByteReader&&) noexcept;
  ~ByteReader();

  // Fills `buffer` unless the data ends first, and returns the bytes read. Damaged or cut gzip, and BGZF
  // without its end block, are InputErrors.
  size_t read(std::span<char> buffer);

  const std::string& name() const { return name_; }
  // These three are of the file as stored. The checksum is CRC32C, and is whole once the data has ended.
  uint64_t file_size() const { return file_size_; }
  uint64_t file_offset() const { return file_offset_; }
  uint32_t checksum() const { return checksum_; }

 private:
  explicit ByteReader(const std::shared_ptr<FileDescriptor>& file);
  size_t read_file(std::span<std::byte> buffer);
  bool refill();
  size_t inflate(std::span<char> buffer);

  std::string name_;
  uint64_t file_size_;
  Source source_;
  std::vector<std::byte> stored_;
  std::span<std::byte> unread_;
  uint64_t file_offset_ = 0;
  uint32_t checksum_ = 0;
  std::unique_ptr<inflate_state> gzip_;
  bool bgzf_ = false;
};

}  // namespace metarnn
