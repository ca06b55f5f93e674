#include <cublas_v2.h>

#include <memory>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

/// What NVIDIA advises for Hopper, and more than older GPUs need.
constexpr std::size_t workspace_bytes = 32 << 20;

struct Library {
  Buffer workspace;
  std::shared_ptr<cublasContext> handle;
};

/// One for all cases, since a run has one CUDA queue. Its math mode is the default, which is true f32 unless
/// a call's compute type says tf32.
std::shared_ptr<const Library> library_on(const Queue& queue) {
  static std::weak_ptr<const Library> in_use;
  if (auto library = in_use.lock()) return library;

  select_device(queue);
  const Buffer workspace{queue.device(), workspace_bytes};
  cublasHandle_t handle = nullptr;
  require_success(cublasCreate(&handle), "cublasCreate");
  auto library = std::make_shared<const Library>(Library{workspace, {handle, cublasDestroy}});
  require_success(cublasSetStream(handle, cuda_stream(queue)), "cublasSetStream");
  require_success(cublasSetWorkspace(handle, cuda_pointer(workspace), workspace_bytes), "cublasSetWorkspace");
  in_use = library;
  return library;
}

cudaDataType data_type(Type type) {
  switch (type) {
    case Type::f16: return CUDA_R_16F;
    case Type::bf16: return CUDA_R_16BF;
    case Type::f64: return CUDA_R_64F;
    default: return CUDA_R_32F;
  }
}

/// `Sum` is the type of the sums, and so of alpha and beta.
template <typename Sum>
Call prepare_as(cublasComputeType_t compute, const Queue& queue, const Operands& operands) {
  return [compute, library = library_on(queue), size = MatmulSizes{operands},
          type = data_type(operands.output.type()), a = device_data<void>(operands.inputs[0]),
          b = device_data<void>(operands.inputs[1]), c = device_data<void>(operands.output)] {
    const Sum one = 1;
    const Sum zero = 0;
    const cublasOperation_t on_a = size.a.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t on_b = size.b.is_transposed ? CUBLAS_OP_T : CUBLAS_OP_N;
    // Read as column-major, our matrices are their transposes, and c' = b' a'.
    if (size.batch == 1) {
      require_success(
          cublasGemmEx(library->handle.get(), on_b, on_a, size.n, size.m, size.k, &one, b, type, size.b.pitch,
                       a, type, size.a.pitch, &zero, c, type, size.c.pitch, compute, CUBLAS_GEMM_DEFAULT),
          "cublasGemmEx");
    } else {
      require_success(cublasGemmStridedBatchedEx(library->handle.get(), on_b, on_a, size.n, size.m, size.k,
                                                 &one, b, type, size.b.pitch, size.b.size, a, type,
                                                 size.a.pitch, size.a.size, &zero, c, type, size.c.pitch,
                                                 size.c.size, size.batch, compute, CUBLAS_GEMM_DEFAULT),
                      "cublasGemmStridedBatchedEx");
    }
  };
}

Call prepare(const Queue& queue, const Operands& operands) {
  return operands.output.type() == Type::f64 ? prepare_as<double>(CUBLAS_COMPUTE_64F, queue, operands)
                                             : prepare_as<float>(CUBLAS_COMPUTE_32F, queue, operands);
}

Call prepare_tf32(const Queue& queue, const Operands& operands) {
  return prepare_as<float>(CUBLAS_COMPUTE_32F_FAST_TF32, queue, operands);
}

bool is_tf32(const compare::Case& subject) { return subject.precision == Precision::tf32; }
bool is_not_tf32(const compare::Case& subject) { return !is_tf32(subject); }

const Registration full{Peer{"matmul", "cublas", Backend::cuda, prepare, nullptr, is_not_tf32}};
const Registration tf32{Peer{"matmul", "cublas", Backend::cuda, prepare_tf32, nullptr, is_tf32}};

}  // namespace
}  // namespace troika::bench
