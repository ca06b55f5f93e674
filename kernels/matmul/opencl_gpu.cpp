#include "embedded/matmul/slices_gpu.cl.hpp"
#include "embedded/matmul/tensor_gpu.cl.hpp"
#include "embedded/matmul/tiled_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/gpu.hpp"
#include "kernels/matmul/operands.hpp"
#include "troika/copy.hpp"

namespace troika::kernels {
namespace {

bool runs_on(const MatmulVariant& variant, const DeviceInfo& device) {
  constexpr int gaps = 2 * 32;
  const std::size_t local_bytes =
      variant.method == MatmulMethod::mma
          ? mma_shared_bytes(variant)
          : size_of(sum_type(variant.type)) * 2 * ((variant.rows + variant.columns) * variant.depth + gaps);
  return local_bytes <= device.max_shared_bytes && block_threads(variant) <= device.max_block_threads;
}

/// The costs are an H100's.
MatmulVariants make_variants() {
  std::vector<MatmulVariant> all;
  for (const MmaForm form : {mma_f16, mma_bf16}) {
    all.push_back(mma_variant(form, {128, 128, 32, 64, 64}, 2, {2, 720, 1.4, 7700}));
    all.push_back(mma_variant(form, {64, 64, 32, 32, 32}, 4, {4, 600, 1.3, 3600}));
  }
  all.push_back(mma_variant(mma_tf32, {128, 128, 16, 64, 64}, 2, {2, 330, 1.5, 6000}));
  all.push_back(mma_variant(mma_f64, {64, 64, 16, 32, 32}, 2, {4, 112, 1.3, 4400}));
  all.push_back(mma_variant(mma_f64_m8, {64, 64, 16, 32, 32}, 2, {4, 65, 1.2, 3600}));

  // A patch of 8x16 needs over 200 registers, which only NVIDIA's GPUs are known to give a thread.
  all.push_back(fma_variant(Type::f32, {128, 128, 8, 8, 16}, {2, 103, 1.15, 8000}));
  all.back().least_capability = 1;
  all.push_back(fma_variant(Type::f32, {128, 128, 16, 8, 8}, {2, 101, 1.2, 6000}));
  all.push_back(fma_variant(Type::f32, {32, 32, 32, 4, 4}, {10, 61, 2.1, 2700}));
  all.push_back(fma_variant(Type::f32, {128, 16, 32, 4, 4}, {4, 57, 1.5, 3300}));
  for (const Type type : {Type::f16, Type::bf16, Type::f32}) {
    all.push_back(fma_variant(type, {128, 128, 8, 8, 8}, {2, type == Type::f32 ? 99.0 : 57.0, 1.2, 6000}));
    all.push_back(fma_variant(type, {64, 64, 16, 8, 4}, {4, 86, 1.6, 4000}));
    all.push_back(fma_variant(type, {16, 64, 16, 4, 4}, {12, 56, 2.5, 3000}));
  }
  all.push_back(fma_variant(Type::f64, {128, 64, 8, 8, 8}, {2, 37, 1.15, 6000}));
  all.push_back(fma_variant(Type::f64, {64, 64, 8, 8, 4}, {3, 30, 1.3, 3000}));
  all.push_back(fma_variant(Type::f64, {16, 64, 16, 4, 4}, {8, 17, 2, 3000}));
  return {std::move(all), runs_on};
}

const MatmulVariants& variants() {
  // Never destroyed, since a host's own destructors may still multiply.
  static const auto* const variants = new MatmulVariants{make_variants()};
  return *variants;
}

std::vector<Define> type_defines(Type type) {
  return {{"ELEMENT_BYTES", static_cast<std::int64_t>(size_of(type))}, {"IS_BF16", type == Type::bf16}};
}

Kernel kernel_for(const Device& device, const MatmulVariant& variant, const MatmulProblem& problem) {
  std::vector<Define> defines = type_defines(problem.type);
  defines.insert(defines.end(), {{"ROWS", variant.rows},
                                 {"COLUMNS", variant.columns},
                                 {"DEPTH", variant.depth},
                                 {"A_ROW_MAJOR", is_row_major(problem.a)},
                                 {"B_ROW_MAJOR", is_row_major(problem.b)}});
  if (variant.method == MatmulMethod::fma) {
    defines.insert(defines.end(),
                   {{"PATCH_ROWS", variant.patch_rows}, {"PATCH_COLUMNS", variant.patch_columns}});
    return opencl_kernel(device, embedded::matmul_tiled_gpu_cl, "matmul_tiled", defines);
  }
  defines.insert(defines.end(), {{"WARP_ROWS", variant.patch_rows},
                                 {"WARP_COLUMNS", variant.patch_columns},
                                 {"STAGES", variant.stages},
                                 {"FORM", variant.form}});
  return opencl_kernel(device, embedded::matmul_tensor_gpu_cl, "matmul_tensor", defines);
}

Matrices readable(const Queue& queue, const OperandLines& operand, const MatmulPlan& plan) {
  if (!needs_repacking(operand, plan)) return *operand.source;
  Matrices target = repacking_target(queue, operand, operand.along_k, operand.type);
  OperandLines repacked = operand;
  repacked.source = &target;
  repacked.layout = lines_of(target, operand.type);
  copy(queue, operand.array(), repacked.array());
  return target;
}

void multiply(const Queue& queue, const MatmulProblem& original, const MatmulPlan& plan) {
  const MatmulVariant& variant = *plan.variant;
  MatmulProblem problem = original;
  problem.a = readable(queue, left_lines(original), plan);
  problem.b = readable(queue, right_lines(original), plan);
  const MatmulJob job = job_of(problem, plan);
  launch_job(queue, kernel_for(queue.device(), variant, problem),
             {.grid = {job.shares}, .block = {block_threads(variant)}}, job, problem, problem.a.buffer,
             problem.b.buffer, problem.c.buffer);
}

void run_plan(const Queue& queue, const MatmulProblem& problem, const MatmulPlan& plan) {
  if (plan.slices == 1) return multiply(queue, problem, plan);
  const MatmulProblem sliced = sliced_problem(queue, problem, plan);
  multiply(queue, sliced, plan);
  add_slices(
      queue,
      opencl_kernel(queue.device(), embedded::matmul_slices_gpu_cl, "add_slices", type_defines(problem.type)),
      problem, plan, sliced.c.buffer);
}

}  // namespace

const MatmulVersion matmul_opencl_gpu = gpu_version<variants, run_plan>;

}  // namespace troika::kernels
