// Histograms on the CPU backend: a block runs a task of runs.h. Scattered increments set the speed, so one
// instruction set serves.
#include <cmath>

#include "kernels/common/programs.hpp"
#include "kernels/histogram/job.h"
#include "kernels/histogram/problem.hpp"
#include "kernels/walk/elements.h"

namespace troika::kernels {
namespace {

using std::rint;

template <typename Part, int parts = 1>
struct Counter {
#include "kernels/walk/arithmetic.h"
#include "kernels/walk/runs.h"
//
#include "kernels/histogram/bins.h"
#include "kernels/histogram/runs.h"

  static void run(const Block& block, const HistogramJob& job, const char* input, const Part* edges,
                  uint32_t* counts) {
    count_task(&job, block.index.x, block.grid.x, input, edges, counts,
               reinterpret_cast<uint32_t*>(block.shared.data()));
  }
};

}  // namespace

Kernel cpu_histogram_kernel(const Device& device, Type arithmetic) {
  if (arithmetic == Type::f64) return cpu_kernel(device, "histogram_f64", Counter<double>::run);
  return cpu_kernel(device, "histogram_f32", Counter<float>::run);
}

}  // namespace troika::kernels
