// An output that appears whole or not at all: written under a temporary name, then renamed.
#pragma once

#include <string>

#include "core/io/file_descriptor.h"

namespace metarnn {

class OutputFile {
 public:
  // Creates the temporary file, so that an unwritable place is an error before any work is done.
  explicit OutputFile(const Path& destination);
  // Removes the temporary file unless it was committed.
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // Where to write. For `-`, a pipe or a device it is the destination itself.
  const Path& path() const { return path_; }
  // The destination, for messages.
  const std::string& name() const { return name_; }
  bool is_stream() const { return path_ == destination_; }
  void commit();

  // Makes an interrupt, a hang-up or a termination request remove all temporary files first. For main to
  // call.
  static void clean_up_on_signals();

 private:
  std::string name_;
  Path destination_;
  Path path_;
};

// Creates a folder for outputs, with its parents, unless it exists.
void make_output_folder(const Path& folder);

}  // namespace metarnn
