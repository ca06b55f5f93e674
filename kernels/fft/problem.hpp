#pragma once

#include <cstdint>

#include "troika/queue.hpp"

namespace troika::kernels {

/// Transforms along the middle axis of contiguous c32 data, seen as (outer, length, inner). `length` is a
/// power of two above 1, and nothing is empty. The inverse is scaled by 1 / length.
/// `output` is either the very memory of `input` (in_place) or apart from it; each may be at any offset.
struct FftProblem {
  Array input;
  Array output;
  std::int64_t outer;
  std::int64_t length;
  std::int64_t inner;
  bool inverse;
  bool in_place;
};

void fft_cuda(const Queue& queue, const FftProblem& problem);
void fft_opencl_gpu(const Queue& queue, const FftProblem& problem);
void fft_opencl_cpu(const Queue& queue, const FftProblem& problem);
void fft_cpu(const Queue& queue, const FftProblem& problem);

}  // namespace troika::kernels
