#include "kernels/common/programs.hpp"

#include <fmt/format.h>

#include <span>

namespace troika::kernels {
namespace {

/// Kernels are kept beside their programs, so that a warm launch costs one look-up and no allocation.
template <typename MakeSource>
Kernel cached_kernel(const Device& device, const DeviceCode& code, std::span<const Define> defines,
                     std::string_view name, const MakeSource& make_source) {
  fmt::memory_buffer key;
  const auto add_word = [&](std::string_view word) {
    key.append(word);
    key.push_back(' ');
  };
  add_word(code.name);
  for (const Define& define : defines) {
    add_word(define.name);
    add_word(define.text.empty() ? fmt::format_int{define.value}.c_str() : define.text);
  }
  const std::size_t program_key_size = key.size();
  add_word(name);
  return *device.cached<Kernel>({key.data(), key.size()}, [&] {
    const auto make_program = [&] { return Program{device, make_source()}; };
    return device.cached<Program>({key.data(), program_key_size}, make_program)->kernel(name);
  });
}

/// Turns #include lines into comments. The build has put those headers before the text, and the program cache
/// passes over a program that seems to read other files.
std::string without_includes(std::string text) {
  for (std::size_t at = text.find("\n#include"); at != std::string::npos; at = text.find("\n#include", at)) {
    text.replace(at + 1, 1, "// ");
  }
  return text;
}

std::map<std::string, std::string> macros_of(std::span<const Define> defines) {
  std::map<std::string, std::string> macros;
  for (const Define& define : defines) {
    macros.emplace(define.name,
                   define.text.empty() ? fmt::to_string(define.value) : std::string{define.text});
  }
  return macros;
}

}  // namespace

Kernel cuda_kernel(const Device& device, const DeviceCode& code, std::string_view name) {
  return cached_kernel(device, code, {}, name, [&] {
    return ProgramSource{.cuda_binary = std::as_bytes(std::span{code.begin, code.end}), .name = code.name};
  });
}

Kernel nvrtc_kernel(const Device& device, const DeviceCode& code, std::string_view name,
                    const std::vector<Define>& defines) {
  return cached_kernel(device, code, defines, name, [&] {
    return ProgramSource{.cuda = without_includes({code.begin, code.end}),
                         .defines = macros_of(defines),
                         .cuda_options = {"-std=c++20", "--fmad=false"},
                         .name = code.name};
  });
}

Kernel opencl_kernel(const Device& device, const DeviceCode& code, std::string_view name,
                     const std::vector<Define>& defines) {
  return cached_kernel(device, code, defines, name, [&] {
    ProgramSource source{.opencl = without_includes({code.begin, code.end}),
                         .defines = macros_of(defines),
                         .opencl_options = {"-cl-std=CL1.2"},
                         .name = code.name};
    // PoCL would print its count of warnings on the host's standard error.
    if (device.info().driver.starts_with("Portable")) source.opencl_options.emplace_back("-w");
    if (device.info().has_exact_division) {
      source.opencl_options.emplace_back("-cl-fp32-correctly-rounded-divide-sqrt");
    }
    return source;
  });
}

}  // namespace troika::kernels
