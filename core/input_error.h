// Apart from error.h for the files that the GPU check builds with the standard library alone.
#pragma once

#include <stdexcept>

namespace metarnn {

// Bad usage or bad input. The message names the file, the line or record, what was wrong and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace metarnn
