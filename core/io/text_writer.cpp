#include "core/io/text_writer.h"

#include <algorithm>

#include "core/io/bgzf.h"
#include "core/text.h"

namespace metarnn {

bool names_compressed_file(const Path& path) {
  const std::string extension = to_lower(path.extension().string());
  return extension == ".gz" || extension == ".bgz";
}

TextWriter::TextWriter(const Path& path)
    : output_(path),
      file_(FileDescriptor::for_writing(output_.path(), output_.name())),
      compressed_(names_compressed_file(path)) {}

void TextWriter::write(std::string_view text) {
  buffer_ += text;
  if (buffer_.size() >= 4 * kBgzfBlockText) flush();
}

void TextWriter::flush() {
  if (compressed_) {
    std::string blocks;
    append_bgzf(buffer_, blocks);
    file_.write(std::as_bytes(std::span(blocks)));
  } else {
    file_.write(std::as_bytes(std::span(buffer_)));
  }
  buffer_.clear();
}

void TextWriter::commit() {
  flush();
  if (compressed_) file_.write(std::as_bytes(std::span(bgzf_end_block())));
  file_.close();
  output_.commit();
}

void write_text_file(const Path& path, std::string_view text) {
  TextWriter writer(path);
  writer.write(text);
  writer.commit();
}

std::string text_cell(std::string_view text) {
  std::string cell(text);
  std::replace_if(cell.begin(), cell.end(), [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
  if (cell.size() > 1 && std::string_view("=+-@\"").find(cell[0]) != std::string_view::npos &&
      !parse_number(cell)) {
    cell.insert(0, 1, '\'');
  }
  return cell;
}

}  // namespace metarnn
