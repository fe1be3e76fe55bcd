// For tests that train.
#pragma once

#include "tests/support/program.h"

namespace metarnn::test {

inline bool has_libtorch() {
  return exists(Path(program_path()).parent_path() / "../lib/metarnn/torch.so");
}

}  // namespace metarnn::test

#define SKIP_WITHOUT_LIBTORCH() \
  if (!::metarnn::test::has_libtorch()) GTEST_SKIP() << "this build has no LibTorch"
