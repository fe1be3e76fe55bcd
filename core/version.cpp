#include "core/version.h"

namespace metarnn {

std::string_view program_version() {
  return METARNN_VERSION;
}

}  // namespace metarnn
