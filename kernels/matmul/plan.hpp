// Choosing a GPU kernel for a product, and how many slices to cut k into. CUDA and OpenCL share it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/matmul/problem.hpp"

namespace troika::kernels {

enum class MatmulMethod {
  fma,    ///< Takes any operands, but reads aligned lines faster.
  mma,    ///< Tensor cores, a warp at a time. Needs aligned lines.
  wgmma,  ///< Hopper's tensor cores. Needs aligned lines that a TensorMap can describe.
};

/// What a tile costs one multiprocessor. The figures only rank plans, and hold roughly on other GPUs too.
struct TileCosts {
  int blocks;    ///< That a multiprocessor holds at once.
  double rate;   ///< Multiply-adds a cycle, with all of them there.
  double alone;  ///< How many times its even share of the time a block takes with none of the others there.
  double start;  ///< Cycles before a block's first product and after its last.
};

/// One kernel, with a block's tile of C and the steps of k that it takes at once.
struct MatmulVariant {
  std::string name;
  MatmulMethod method;
  Type type;
  Precision precision;
  int rows;
  int columns;
  int depth;
  /// The part of the tile that a thread holds, or a warp in an mma kernel.
  int patch_rows = 0;
  int patch_columns = 0;
  int stages = 2;
  int least_capability = 0;
  TileCosts costs{};
  /// Blocks in a cluster, which take tiles one above the other.
  int cluster = 1;
  /// The method's own detail: an MmaForm, or wgmma's staging boxes.
  int form = 0;
  /// How a CUDA kernel's name begins.
  std::string kernel{};
};

/// Whether a device has the means for a variant. Types, precisions and capabilities are checked apart.
using VariantFilter = bool (*)(const MatmulVariant& variant, const DeviceInfo& device);

/// A version's variants.
struct MatmulVariants {
  std::vector<MatmulVariant> all;
  VariantFilter runs_on;

  [[nodiscard]] bool offers(const MatmulVariant& variant, const DeviceInfo& device, Type type,
                            Precision precision) const;
  [[nodiscard]] std::vector<std::string> names(const DeviceInfo& device, Type type, Precision precision,
                                               bool reproducible) const;
  [[nodiscard]] bool has_precision(const DeviceInfo& device, Precision precision) const;
};

struct MatmulPlan {
  const MatmulVariant* variant;
  std::int64_t slices;
  std::int64_t slice_depth;
  /// Whether operands are repacked for the kernel. Only an fma kernel can do without.
  bool repacks;
};

/// The plan that should finish first, of those with the problem's variant if it names one. A product that the
/// named variant cannot take, such as one with k = 0 for the tensor cores, goes to another.
[[nodiscard]] MatmulPlan plan_matmul(const MatmulVariants& variants, const MatmulProblem& problem,
                                     const DeviceInfo& device);

}  // namespace troika::kernels
