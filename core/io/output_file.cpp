#include "core/io/output_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <random>

#include "core/error.h"

namespace metarnn {
namespace {

namespace fs = std::filesystem;

// A signal handler may not lock or allocate, so it finds the temporary names here.
std::array<std::atomic<const char*>, 256> unfinished;

void swap_unfinished(const char* from, const char* to) {
  for (std::atomic<const char*>& slot : unfinished) {
    if (const char* expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

extern "C" void remove_unfinished(int signal_number) {
  for (const std::atomic<const char*>& slot : unfinished) {
    if (const char* path = slot.load()) unlink(path);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

}  // namespace

OutputFile::OutputFile(const Path& destination)
    : name_(destination.string()), destination_(destination), path_(destination) {
  if (is_standard_stream(destination)) return;
  std::error_code error;
  const fs::file_status status = fs::status(destination, error);
  if (is_directory(status) || !destination.has_filename())
    reject("{}: is a folder; name a file to write", name_);
  if (exists(status) && !is_regular_file(status)) return;
  if (exists(status))
    destination_ = fs::canonical(destination);  // write through a symbolic link, and keep it

  path_ = destination_.parent_path() / fmt::format(".{}.{:08x}.partial",
                                                   destination_.filename().string().substr(0, 200),
                                                   std::random_device()());
  // A file that its owner made private stays private.
  const auto mode = exists(status) ? static_cast<mode_t>(status.permissions() & fs::perms::all) | 0600 : 0666;
  const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) reject("{}: cannot write: {}", name_, system_reason());
  close(descriptor);
  swap_unfinished(nullptr, path_.c_str());
}

OutputFile::~OutputFile() {
  if (is_stream()) return;
  unlink(path_.c_str());
  swap_unfinished(path_.c_str(), nullptr);
}

void OutputFile::commit() {
  if (!is_stream() && std::rename(path_.c_str(), destination_.c_str()) != 0) {
    fail("{}: cannot move the finished file into place: {}", name_, system_reason());
  }
}

void OutputFile::clean_up_on_signals() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU}) {
    if (std::signal(signal_number, remove_unfinished) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then an ordinary failed write
}

void make_output_folder(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) reject("{}: cannot create the folder: {}", folder.string(), error.message());
}

}  // namespace metarnn
