// Reproducible transforms as passes. The order of arithmetic is a fixed sequence of stages, one for each
// prime factor of the length in ascending order: see reference/ordered_fft.cpp. A pass is a run of those
// stages, so a device may cut the sequence wherever it likes.
//
// Such a pass differs from what FftPass says in this:
//
//   2, 3. It does its stages with stage_twiddles(done, length), in their column c / lanes % done.
//   4.    Nothing is transformed again, and the output's run is `columns`.
//   6.    It adds 0 to each part.
//
// It has no tangled side, is not `padded` or `folded`, and its `unit` is `lanes`.
#pragma once

#include <cstdint>

#include "kernels/fft/route.hpp"

namespace troika::kernels::fft_reproducible {

/// For a task that is filtered only if its length is 1.
[[nodiscard]] FftRoute route_of(const DeviceInfo& device, const FftTask& task, const FftRoom& room);

[[nodiscard]] FftLauncher prepare(const Device& device, const FftPass& pass);

/// The radices of a smooth length's groups, as stages.h has them: four bits each, and the first lowest.
[[nodiscard]] std::uint64_t groups_of(std::int64_t length);

/// Launches a kernel whose last argument is the pass's scale, in its precision.
void launch_with_scale(const Queue& queue, const Kernel& kernel, const Launch& launch, const FftPass& pass,
                       const auto&... arguments) {
  if (pass.type == Type::c32)
    return queue.launch(kernel, launch, arguments..., static_cast<float>(pass.scale));
  queue.launch(kernel, launch, arguments..., pass.scale);
}

/// The passes of one kind of device.
struct Version {
  /// Whether one pass should do a whole transform, of which there are pass.slabs * pass.lanes.
  bool (*takes_whole)(const DeviceInfo& device, const FftPass& pass);
  /// The most points in a pass of any other. At least 7.
  std::int64_t (*longest_factor)(const DeviceInfo& device, Type type);
  FftLauncher (*prepare)(const Device& device, const FftPass& pass);
};

extern const Version on_gpu;  ///< Through CUDA or OpenCL.
extern const Version on_cpu;  ///< Through TBB or OpenCL.

}  // namespace troika::kernels::fft_reproducible
