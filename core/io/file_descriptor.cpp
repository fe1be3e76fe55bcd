#include "core/io/file_descriptor.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "core/error.h"

namespace metarnn {
namespace {

template <typename Read>
size_t fill(std::span<std::byte> buffer, const std::string& name, Read read_some) {
  size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t got = read_some(done);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) fail("{}: cannot read: {}", name, system_reason());
    if (got > 0) done += got;
  }
  return done;
}

}  // namespace

std::string system_reason() {
  return std::generic_category().message(errno);
}

FileDescriptor::FileDescriptor(int descriptor, std::string name)
    : descriptor_(descriptor), name_(std::move(name)) {}

FileDescriptor::FileDescriptor(FileDescriptor&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

FileDescriptor FileDescriptor::for_reading(const Path& path) {
  if (is_standard_stream(path)) return {dup(STDIN_FILENO), "standard input"};
  if (std::error_code ignored; is_directory(path, ignored))
    reject("{}: is a folder; name a file", path.string());
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) reject("{}: cannot open: {}", path.string(), system_reason());
  return {descriptor, path.string()};
}

FileDescriptor FileDescriptor::for_writing(const Path& path, std::string name) {
  if (is_standard_stream(path)) return {dup(STDOUT_FILENO), "standard output"};
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor < 0) reject("{}: cannot write: {}", name, system_reason());
  return {descriptor, std::move(name)};
}

FileDescriptor FileDescriptor::temporary(const Path& folder) {
  std::string path = folder / ".metarnn.XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) fail("{}: cannot make a temporary file: {}", folder.string(), system_reason());
  unlink(path.c_str());
  return {descriptor, "a temporary file in " + folder.string()};
}

uint64_t FileDescriptor::size() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : 0;
}

size_t FileDescriptor::read(std::span<std::byte> buffer) {
  return fill(buffer, name_,
              [&](size_t done) { return ::read(descriptor_, &buffer[done], buffer.size() - done); });
}

size_t FileDescriptor::read_at(uint64_t offset, std::span<std::byte> buffer) const {
  return fill(buffer, name_, [&](size_t done) {
    return pread(descriptor_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done));
  });
}

void FileDescriptor::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail("{}: cannot write: {}", name_, system_reason());
    if (written > 0) bytes = bytes.subspan(written);
  }
}

int FileDescriptor::release() {
  return std::exchange(descriptor_, -1);
}

void FileDescriptor::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail("{}: cannot close: {}", name_, system_reason());
}

}  // namespace metarnn
