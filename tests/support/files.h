// Files for tests: scratch folders, the checkout, and the reference data.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/io/file_descriptor.h"

namespace metarnn::test {

// A new folder that is removed afterwards.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const Path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return (path_ / name).string(); }
  // Writes the bytes as they are, and returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;
  // Sorted, hidden ones included.
  std::vector<std::string> files() const;

 private:
  Path path_;
};

std::string read_bytes(const Path& path);
// Decompressed if need be.
std::string read_text(const Path& path);
std::vector<std::string> read_lines(const Path& path);

// A file of the checkout, such as "configs/snv.yaml".
std::string source_file(std::string_view name);
// A file of the reference data, which lies in ../shared/data or in $METARNN_TEST_DATA.
std::string reference_file(std::string_view name);
bool has_reference_data();

// The message of the InputError that `act` throws; "(no error)" if it throws none.
std::string input_error(const std::function<void()>& act);

}  // namespace metarnn::test

#define SKIP_WITHOUT_REFERENCE_DATA() \
  if (!::metarnn::test::has_reference_data()) GTEST_SKIP() << "the reference data is absent"
