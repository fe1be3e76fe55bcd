#include "core/model/window_check.h"

#include <stdexcept>
#include <string>

namespace metarnn {

void check_windows(const Shape& shape, const Windows& windows, std::span<const float> scores) {
  using std::to_string;
  if (scores.size() != windows.size() || (!scores.empty() && windows.features != shape.inputs)) {
    throw std::runtime_error(to_string(windows.size()) + " windows of " + to_string(windows.features) +
                             " features do not fit a network of " + to_string(shape.inputs) + " inputs and " +
                             to_string(scores.size()) + " scores");
  }
  for (size_t window = 0; window < windows.size() && shape.kind == VariantKind::snv; ++window) {
    if (windows.rows != kSnvWindowRows || !windows.live(window, kSnvCenterRow)) {
      throw std::runtime_error("a missense window has no centre row");
    }
  }
}

}  // namespace metarnn
