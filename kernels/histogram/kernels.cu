// CUDA's way into edges.h, and into pieces.h, which says who owns what and why that is fast.
#include "kernels/histogram/edges.h"
#include "kernels/histogram/job.h"
#include "kernels/walk/elements.h"

namespace troika::kernels {

template <typename Part, int parts = 1>
struct Counter {
#include "kernels/walk/arithmetic.h"
#include "kernels/walk/pieces.h"
//
#include "kernels/histogram/bins.h"
#include "kernels/histogram/pieces.h"
};

#define KERNEL(NAME, Part, counts_bytes)                                             \
  extern "C" __global__ void __launch_bounds__(256, 4)                               \
      NAME(const __grid_constant__ HistogramJob job, const char* __restrict__ input, \
           const Part* __restrict__ edges, uint32_t* counts) {                       \
    extern __shared__ uint32_t slots[];                                              \
    Counter<Part>::count_block(&job, counts_bytes, input, edges, counts, slots);     \
  }

KERNEL(histogram_values_f32, float, false)
KERNEL(histogram_values_f64, double, false)
KERNEL(histogram_bytes_f32, float, true)
KERNEL(histogram_bytes_f64, double, true)

extern "C" __global__ void histogram_edges(const EdgesJob job, const double* range, void* edges) {
  const int64_t index = BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX;
  if (index <= job.bins) write_edge(job, index, range, edges);
}

}  // namespace troika::kernels
