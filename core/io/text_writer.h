// A text output that appears whole or not at all. A name that ends in .gz or .bgz gives BGZF.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/io/output_file.h"

namespace metarnn {

bool names_compressed_file(const Path& path);

class TextWriter {
 public:
  explicit TextWriter(const Path& path);

  void write(std::string_view text);
  // Without this, the destination is left as it was.
  void commit();

 private:
  void flush();

  OutputFile output_;
  FileDescriptor file_;
  bool compressed_;
  std::string buffer_;
};

void write_text_file(const Path& path, std::string_view text);

// A user's text as a cell of a tab-separated table: it cannot break the row, and a spreadsheet will not run
// it as a formula.
std::string text_cell(std::string_view text);

}  // namespace metarnn
