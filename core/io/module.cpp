#include "core/io/module.h"

#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "core/error.h"

namespace metarnn {

void* module_symbol(std::string_view module, const char* symbol) {
  const std::filesystem::path prefix =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const std::filesystem::path path = prefix / "lib" / "metarnn" / (std::string(module) + ".so");
  if (!exists(path)) return nullptr;
  void* handle = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = handle == nullptr ? nullptr : dlsym(handle, symbol);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread
  if (address == nullptr) fail("{}: cannot be loaded: {}", path.string(), dlerror());
  return address;
}

}  // namespace metarnn
