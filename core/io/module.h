// Modules: parts of the program that are loaded only when needed, because their libraries are slow to load or
// may be absent. `metarnn_module(NAME ...)` in CMake makes lib/metarnn/NAME.so, beside the program's folder.
//
// A module links its own copy of our static libraries, so it shares no static variable with the program:
// leave files and the terminal to the program, and pass the module values and callbacks. Objects and
// exceptions cross freely, since a module is never unloaded and types are matched by name.
#pragma once

#include <string_view>

// Goes before the definition of a module's entry point.
#define METARNN_MODULE_ENTRY extern "C" __attribute__((visibility("default")))

namespace metarnn {

// Null if this build has no such module. Throws std::runtime_error, with the loader's reason, if it has one
// that cannot be loaded.
void* module_symbol(std::string_view module, const char* symbol);

// As module_symbol, for a function: `module_entry<decltype(metarnn_cuda)>("cuda", "metarnn_cuda")`.
template <typename Function>
Function* module_entry(std::string_view module, const char* symbol) {
  return reinterpret_cast<Function*>(module_symbol(module, symbol));
}

}  // namespace metarnn
