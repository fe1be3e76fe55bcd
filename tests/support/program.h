// Running the built command, and other programs, as a user would.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.h"

namespace metarnn::test {

struct Outcome {
  int status = 0;  // 128 + N if signal N ended it
  std::string out;
  std::string err;
};

std::string program_path();
// The first argument is the program, found on PATH. No shell is involved.
Outcome run_command(const std::vector<std::string>& arguments, const Path& standard_input = "/dev/null");
Outcome run_metarnn(std::vector<std::string> arguments, const Path& standard_input = "/dev/null");
// Throws, with what the command printed, unless it exits 0.
Outcome run_ok(const std::vector<std::string>& arguments);
// Whether the command exits 2, says all of `phrases`, and leaves `folder` with the files that it had.
testing::AssertionResult is_refused(const std::vector<std::string>& arguments, const Scratch& folder,
                                    const std::vector<std::string>& phrases);

}  // namespace metarnn::test
