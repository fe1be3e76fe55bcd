#include "train/backend.h"

#include "core/error.h"
#include "core/io/module.h"

namespace metarnn {

const Backend* find_backend() {
  auto* const entry = module_entry<decltype(metarnn_torch)>("torch", "metarnn_torch");
  return entry != nullptr ? entry() : nullptr;
}

const Backend& require_backend() {
  const Backend* backend = find_backend();
  if (backend == nullptr) {
    fail("this build has no LibTorch, which training needs. Install the full package, or run scripts/build");
  }
  return *backend;
}

}  // namespace metarnn
