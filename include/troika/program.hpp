#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "troika/cpu_kernel.hpp"
#include "troika/kernel.hpp"

namespace troika {

namespace detail {
struct ProgramState;
}  // namespace detail

/// The same kernels written for each backend. A Program uses its device's part and ignores the others.
struct ProgramSource {
  std::string cuda{};    ///< CUDA C++, for NVRTC. Kernels are `extern "C" __global__`.
  std::string opencl{};  ///< OpenCL C.
  std::vector<CpuKernel> cpu{};
  /// PTX text, a cubin or a fatbin, in place of `cuda`; it needs no NVRTC. The Program keeps no pointer to
  /// it.
  std::span<const std::byte> cuda_binary{};
  std::map<std::string, std::string> defines{};  ///< Macros for both compilers.
  std::vector<std::string> cuda_options{};
  std::vector<std::string> opencl_options{};
  std::string name{};  ///< Stands for the source in error messages.
};

/// Kernels compiled for one device: a cheap shared handle, safe to use from many threads.
class TROIKA_API Program {
 public:
  /// Compiles the source, or loads it from the program cache on disk. A compile error carries the log.
  Program(const Device& device, const ProgramSource& source);

  [[nodiscard]] Device device() const;
  [[nodiscard]] Kernel kernel(std::string_view name) const;

  /// A `__constant__` or `__device__` variable of a CUDA program, to upload or copy into. Other backends
  /// have no such variables: there, constant data is a Buffer argument (`__constant` in OpenCL).
  [[nodiscard]] Buffer variable(std::string_view name) const;

  /// The compiled code: a cubin, or the `cuda_binary` given; the OpenCL driver's binary, which on NVIDIA is
  /// PTX; nothing on the CPU backend.
  [[nodiscard]] std::vector<std::byte> binary() const;
  /// Whether the code came from the program cache, with no compiler run.
  [[nodiscard]] bool from_cache() const noexcept;

  bool operator==(const Program&) const noexcept = default;

 private:
  friend struct detail::Access;

  detail::Handle<detail::ProgramState> state_;
};

}  // namespace troika
