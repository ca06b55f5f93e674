// Kernels' parameters. A driver reports them only for a program built from source, so they are read then and
// saved beside the binary.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/opencl/driver.hpp"
#include "troika/cpu_kernel.hpp"

namespace troika::backend::opencl {

struct Signature {
  /// Without the `__local` ones. An image and the sampler after it are one texture.
  std::vector<Parameter> parameters;
  int local_parameters = 0;
  bool ends_in_local = false;
};

/// Whether a parameter is an image with no sampler after it, or a sampler with no image before it.
[[nodiscard]] inline bool is_unpaired(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::texture && parameter.bytes == 0;
}

using Signatures = std::map<std::string, Signature>;

/// Of every kernel in a program built with -cl-kernel-arg-info.
[[nodiscard]] Signatures read_signatures(cl_program program);

/// Of every kernel in NVIDIA's PTX. That compiler fails on a kernel without parameters if it is given
/// -cl-kernel-arg-info, and its PTX has the sizes of structs too.
[[nodiscard]] Signatures signatures_in_ptx(std::string_view ptx);

/// Text without a zero byte, and its inverse.
[[nodiscard]] std::string to_text(const Signatures& signatures);
[[nodiscard]] Signatures parse_signatures(const std::string& text);

}  // namespace troika::backend::opencl
