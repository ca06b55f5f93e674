#include "backends/cuda/nvrtc.hpp"

#include <nvrtc.h>

#include <algorithm>
#include <memory>

#include "backends/cuda/driver.hpp"
#include "core/fail.hpp"
#include "core/file_stamp.hpp"

// clang-format off
#define TROIKA_NVRTC_FUNCTIONS(X) \
  X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) X(nvrtcGetSupportedArchs) \
  X(nvrtcCreateProgram) X(nvrtcDestroyProgram) X(nvrtcCompileProgram) X(nvrtcGetProgramLogSize) \
  X(nvrtcGetProgramLog) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcGetPTXSize) X(nvrtcGetPTX)
// clang-format on

namespace troika::backend::cuda {
namespace {

struct Nvrtc {
  TROIKA_NVRTC_FUNCTIONS(TROIKA_DECLARE_FUNCTION)
  std::string stamp;
};

Nvrtc load() {
  // The newest whose code this driver can run, on the loader's path or in the toolkit's usual place.
  constexpr int oldest_major = 12;
  std::vector<std::string> names;
  for (int major = driver().version / 1000; major >= oldest_major; --major) {
    names.push_back(fmt::format("libnvrtc.so.{}", major));
    names.push_back(fmt::format("/usr/local/cuda/lib64/libnvrtc.so.{}", major));
  }
  const detail::SharedLibrary library{
      names, "compiling CUDA source needs NVRTC; install it, or give compiled code as `cuda_binary`"};
  Nvrtc table;
  TROIKA_NVRTC_FUNCTIONS(TROIKA_BIND_FUNCTION)
  table.stamp = detail::stamp_of(library.path());
  return table;
}

const Nvrtc& nvrtc() {
  // Never destroyed, since the destructor of a host's static may compile.
  static const Nvrtc& table = *new Nvrtc{load()};
  return table;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) fail(ErrorCode::compile_failed, "{}", nvrtc().nvrtcGetErrorString(result));
}

std::string architecture_for(int compute_capability) {
  int count = 0;
  check(nvrtc().nvrtcGetNumSupportedArchs(&count));
  std::vector<int> known(count);
  check(nvrtc().nvrtcGetSupportedArchs(known.data()));
  if (compute_capability > known.back()) return fmt::format("compute_{}", known.back());
  // The suffix opens Hopper's own instructions.
  return fmt::format("sm_{}{}", compute_capability, compute_capability == 90 ? "a" : "");
}

std::vector<std::string> options_for(const ProgramSource& source, int compute_capability) {
  std::vector<std::string> options = source.cuda_options;
  const auto names_architecture = [](const std::string& option) {
    return option.starts_with("-arch") || option.starts_with("--gpu-architecture");
  };
  if (std::ranges::none_of(options, names_architecture))
    options.push_back("-arch=" + architecture_for(compute_capability));
  for (const auto& [name, value] : source.defines) options.push_back(fmt::format("-D{}={}", name, value));
  return options;
}

template <typename Container>
Container fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, std::size_t*),
                nvrtcResult (*get)(nvrtcProgram, char*)) {
  std::size_t bytes = 0;
  check(get_size(program, &bytes));
  Container contents(bytes, {});
  if (bytes > 0) check(get(program, reinterpret_cast<char*>(contents.data())));
  return contents;
}

}  // namespace

const std::string& nvrtc_stamp() { return nvrtc().stamp; }

std::vector<std::byte> nvrtc_compile(const ProgramSource& source, int compute_capability) {
  const Nvrtc& api = nvrtc();
  nvrtcProgram program = nullptr;
  check(api.nvrtcCreateProgram(&program, source.cuda.c_str(),
                               source.name.empty() ? "source" : source.name.c_str(), 0, nullptr, nullptr));
  const std::unique_ptr<nvrtcProgram, nvrtcResult (*)(nvrtcProgram*)> owner{&program,
                                                                            api.nvrtcDestroyProgram};

  const std::vector<std::string> options = options_for(source, compute_capability);
  std::vector<const char*> pointers(options.size());
  std::ranges::transform(options, pointers.begin(), &std::string::c_str);
  if (const nvrtcResult result =
          api.nvrtcCompileProgram(program, static_cast<int>(pointers.size()), pointers.data());
      result != NVRTC_SUCCESS) {
    fail(ErrorCode::compile_failed, "{}\n{}", api.nvrtcGetErrorString(result),
         fetch<std::string>(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog).c_str());
  }
  using Bytes = std::vector<std::byte>;
  const auto cubin = fetch<Bytes>(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN);
  return cubin.empty() ? fetch<Bytes>(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX) : cubin;
}

}  // namespace troika::backend::cuda
