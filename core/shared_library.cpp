#include "core/shared_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include "core/fail.hpp"

namespace troika::detail {

SharedLibrary::SharedLibrary(const std::vector<std::string>& names, const std::string& missing) {
  std::string first_reason;
  for (const std::string& name : names) {
    handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) {
      name_ = name;
      return;
    }
    const char* reason = dlerror();
    if (first_reason.empty() && reason != nullptr) first_reason = reason;
  }
  fail(ErrorCode::unavailable, "{} ({})", missing, first_reason);
}

std::string SharedLibrary::path() const {
  const link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0 ? map->l_name : "";
}

void* SharedLibrary::find(const char* symbol) const { return dlsym(handle_, symbol); }

void* SharedLibrary::require(const char* symbol) const {
  void* function = find(symbol);
  if (function == nullptr) fail(ErrorCode::unavailable, "{} is too old: it lacks {}", name_, symbol);
  return function;
}

}  // namespace troika::detail
