// Calling a driver as a host application would, from a binary that starts without it.
#pragma once

#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace troika::test {

inline void* driver_symbol(const char* library, const char* name) {
  void* handle = dlopen(library, RTLD_NOW);
  void* symbol = handle != nullptr ? dlsym(handle, name) : nullptr;
  if (symbol == nullptr) throw std::runtime_error{std::string{library} + " has no " + name};
  return symbol;
}

}  // namespace troika::test

// The name goes through its header's macros first, which pick the ABI's version.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TROIKA_FROM(library, name) \
  reinterpret_cast<decltype(&name)>(troika::test::driver_symbol(library, #name))
#define CUDA(name) TROIKA_FROM("libcuda.so.1", name)
#define OPENCL(name) TROIKA_FROM("libOpenCL.so.1", name)
// NOLINTEND(bugprone-macro-parentheses)
