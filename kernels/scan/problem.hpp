#pragma once

#include "kernels/scan/job.h"
#include "troika/queue.hpp"

namespace troika::kernels {

/// The running sums along the middle axis of at least one value.
struct ScanProblem {
  /// Contiguous, of shape (outer, length, inner).
  Array input;
  /// The same. It has the input's type or a 64-bit one, and either is the input or lies apart from it.
  Array output;
  bool exclusive = false;
  /// What is added: f32 or f64, which the device has, or u32 or u64, which wrap. The output is no wider.
  Type arithmetic = Type::f32;
};

void scan_cuda(const Queue& queue, const ScanProblem& problem);
void scan_opencl_gpu(const Queue& queue, const ScanProblem& problem);
void scan_opencl_cpu(const Queue& queue, const ScanProblem& problem);
void scan_cpu(const Queue& queue, const ScanProblem& problem);

}  // namespace troika::kernels
