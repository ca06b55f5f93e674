#include "cli/nodes.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <sys/utsname.h>

#include <cstdlib>
#include <filesystem>

#include "troika/error.hpp"

namespace troika::cli {
namespace {

bool is_one_of_several() {
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(variable)) return std::string_view{size} != "1";
  }
  return false;
}

}  // namespace

Ranks* join_ranks() {
  if (!is_one_of_several()) return nullptr;
  const std::filesystem::path path =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / TROIKA_MPI_MODULE;
  void* const module = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* const start = module != nullptr ? dlsym(module, "troika_start_ranks") : nullptr;
  if (start == nullptr) {
    throw Error{
        ErrorCode::unavailable,
        fmt::format("to compare under mpirun, build with -DTROIKA_MPI=ON and this MPI: {}", dlerror())};
  }
  return reinterpret_cast<decltype(&troika_start_ranks)>(start)();
}

std::string node_name() {
  if (const char* name = std::getenv("TROIKA_NODE_NAME"); name != nullptr && *name != '\0') return name;
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace troika::cli
