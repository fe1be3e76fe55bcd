// An open file. Errors name it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace metarnn {

using Path = std::filesystem::path;

// `-` is standard input or output.
inline bool is_standard_stream(const Path& path) {
  return path == "-";
}
// What errno says now.
std::string system_reason();

class FileDescriptor {
 public:
  static FileDescriptor for_reading(const Path& path);
  // `name` is what messages call the file.
  static FileDescriptor for_writing(const Path& path, std::string name);
  // For reading and writing. It has no name in `folder`, and vanishes when it is closed.
  static FileDescriptor temporary(const Path& folder);

  FileDescriptor(FileDescriptor&& other) noexcept;
  FileDescriptor& operator=(FileDescriptor&&) = delete;
  ~FileDescriptor();

  const std::string& name() const { return name_; }
  // 0 for a pipe.
  uint64_t size() const;
  // Both fill `buffer` unless the file ends first, and return the bytes read. read_at is thread-safe.
  size_t read(std::span<std::byte> buffer);
  size_t read_at(uint64_t offset, std::span<std::byte> buffer) const;
  void write(std::span<const std::byte> bytes);
  void close();
  // Hands the descriptor to an owner that will close it.
  int release();

 private:
  FileDescriptor(int descriptor, std::string name);

  int descriptor_;
  std::string name_;
};

}  // namespace metarnn
