#include "tests/support/files.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/error.h"
#include "core/io/line_reader.h"

namespace metarnn::test {

namespace fs = std::filesystem;

Scratch::Scratch() {
  std::string pattern = (fs::temp_directory_path() / "metarnn-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) fail("cannot make {}: {}", pattern, system_reason());
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return *this / name;
}

std::vector<std::string> Scratch::files() const {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_))
    names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::string read_bytes(const Path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot open {}", path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string read_text(const Path& path) {
  ByteReader reader(path);
  std::string text;
  std::array<char, 1 << 16> buffer{};
  while (const size_t size = reader.read(buffer)) text.append(buffer.data(), size);
  return text;
}

std::vector<std::string> read_lines(const Path& path) {
  LineReader reader(path);
  std::vector<std::string> lines;
  while (const auto line = reader.next()) lines.emplace_back(*line);
  return lines;
}

std::string source_file(std::string_view name) {
  return Path(METARNN_SOURCE_DIR) / name;
}

std::string reference_file(std::string_view name) {
  const char* folder = std::getenv("METARNN_TEST_DATA");
  return Path(folder != nullptr ? folder : source_file("../shared/data")) / name;
}

bool has_reference_data() {
  return fs::exists(reference_file("README.md"));
}

std::string input_error(const std::function<void()>& act) {
  try {
    act();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace metarnn::test
