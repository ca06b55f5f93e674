// Each call is the fastest of cuSPARSE's algorithms, after its preprocessing or analysis.
#include <cublas_v2.h>
#include <cusparse.h>

#include <memory>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

constexpr double one = 1;
constexpr double zero = 0;
constexpr cusparseOperation_t as_it_is = CUSPARSE_OPERATION_NON_TRANSPOSE;

#define REQUIRE(function, ...) require_success(function(__VA_ARGS__), #function)

/// A handle, and the case's matrix.
struct Context {
  Context(const Queue& queue, const Operands& operands) : device{queue.device()} {
    select_device(queue);
    const std::vector<Array>& in = operands.inputs;
    cusparseHandle_t made = nullptr;
    cusparseSpMatDescr_t described = nullptr;
    REQUIRE(cusparseCreate, &made);
    handle = {made, cusparseDestroy};
    REQUIRE(cusparseSetStream, made, cuda_stream(queue));
    REQUIRE(cusparseCreateCsr, &described, operands.output.shape()[0], in[3].shape()[0], in[2].size(),
            device_data<void>(in[0]), device_data<void>(in[1]), device_data<void>(in[2]), CUSPARSE_INDEX_32I,
            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
    matrix = {described, cusparseDestroySpMat};
  }

  Device device;
  std::shared_ptr<cusparseContext> handle;
  std::shared_ptr<cusparseSpMatDescr> matrix;
};

std::shared_ptr<cusparseDnVecDescr> vector_of(const Array& array) {
  cusparseDnVecDescr_t made = nullptr;
  REQUIRE(cusparseCreateDnVec, &made, array.size(), device_data<void>(array), CUDA_R_64F);
  return {made, cusparseDestroyDnVec};
}

std::shared_ptr<cusparseDnMatDescr> vectors_of(const Array& array) {
  cusparseDnMatDescr_t made = nullptr;
  REQUIRE(cusparseCreateDnMat, &made, array.shape()[0], array.shape()[1], array.shape()[1],
          device_data<void>(array), CUDA_R_64F, CUSPARSE_ORDER_ROW);
  return {made, cusparseDestroyDnMat};
}

/// `call(function, last)` passes a product's arguments to one of its three functions.
template <typename Size, typename Preprocess, typename Run, typename WithArguments>
Call prepared(const Device& device, Size size, Preprocess preprocess, Run run, const WithArguments& call) {
  std::size_t bytes = 0;
  require_success(call(size, &bytes), "cuSPARSE");
  const Buffer workspace{device, bytes};
  require_success(call(preprocess, cuda_pointer(workspace)), "cuSPARSE");
  return [call, run, workspace, address = cuda_pointer(workspace)] {
    require_success(call(run, address), "cuSPARSE");
  };
}

Call spmv_of(const Queue& queue, const Operands& operands, const Array& input, const Array& output) {
  std::vector<Call> calls;
  for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
    calls.push_back(prepared(queue.device(), cusparseSpMV_bufferSize, cusparseSpMV_preprocess, cusparseSpMV,
                             [on = Context{queue, operands}, x = vector_of(input), y = vector_of(output),
                              algorithm](auto function, auto last) {
                               return function(on.handle.get(), as_it_is, &one, on.matrix.get(), x.get(),
                                               &zero, y.get(), CUDA_R_64F, algorithm, last);
                             }));
  }
  return fastest(queue, calls);
}

Call prepare_product(const Queue& queue, const Operands& operands) {
  if (operands.output.rank() == 1) return spmv_of(queue, operands, operands.inputs[3], operands.output);
  std::vector<Call> calls;
  for (const cusparseSpMMAlg_t algorithm :
       {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_CSR_ALG3}) {
    calls.push_back(prepared(queue.device(), cusparseSpMM_bufferSize, cusparseSpMM_preprocess, cusparseSpMM,
                             [on = Context{queue, operands}, x = vectors_of(operands.inputs[3]),
                              y = vectors_of(operands.output), algorithm](auto function, auto last) {
                               return function(on.handle.get(), as_it_is, as_it_is, &one, on.matrix.get(),
                                               x.get(), &zero, y.get(), CUDA_R_64F, algorithm, last);
                             }));
  }
  return fastest(queue, calls);
}

Call prepare_triangle(const Queue& queue, const Operands& operands) {
  const Context on{queue, operands};
  cusparseFillMode_t lower = CUSPARSE_FILL_MODE_LOWER;
  REQUIRE(cusparseSpMatSetAttribute, on.matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &lower, sizeof lower);
  cusparseSpSVDescr_t made = nullptr;
  REQUIRE(cusparseSpSV_createDescr, &made);
  const auto call = [on, b = vector_of(operands.inputs[3]), x = vector_of(operands.output),
                     plan = std::shared_ptr<cusparseSpSVDescr>{made, cusparseSpSV_destroyDescr}](
                        auto function, auto... last) {
    require_success(function(on.handle.get(), as_it_is, &one, on.matrix.get(), b.get(), x.get(), CUDA_R_64F,
                             CUSPARSE_SPSV_ALG_DEFAULT, plan.get(), last...),
                    "cusparseSpSV");
  };
  std::size_t bytes = 0;
  call(cusparseSpSV_bufferSize, &bytes);
  const Buffer workspace{queue.device(), bytes};
  call(cusparseSpSV_analysis, cuda_pointer(workspace));
  return [call, workspace] { call(cusparseSpSV_solve); };
}

struct CgScalars {
  double rho, next_rho, curvature, alpha, minus_alpha, beta, unit;
};

__global__ void find_alpha(CgScalars* s) {
  s->alpha = s->rho / s->curvature;
  s->minus_alpha = -s->alpha;
}

__global__ void find_beta(CgScalars* s) {
  s->beta = s->next_rho / s->rho;
  s->rho = s->next_rho;
  s->unit = 1;
}

/// With cuBLAS for the vectors. Its scalars stay on the device, so it never waits.
Call prepare_cg(const Queue& queue, const Operands& operands) {
  const Array work{queue.device(), Type::f64, {3, operands.output.size()}};
  const Buffer scalars{queue.device(), sizeof(CgScalars)};
  queue.fill(work.buffer(), 0);
  const Call multiply = spmv_of(queue, operands, work.selected(0, 1), work.selected(0, 2));
  cublasHandle_t made = nullptr;
  REQUIRE(cublasCreate, &made);
  REQUIRE(cublasSetStream, made, cuda_stream(queue));
  REQUIRE(cublasSetPointerMode, made, CUBLAS_POINTER_MODE_DEVICE);
  return [&operands, work, scalars, multiply, blas = std::shared_ptr<cublasContext>{made, cublasDestroy},
          stream = cuda_stream(queue)] {
    const int n = to_int(operands.output.size());
    auto* const s = static_cast<CgScalars*>(cuda_pointer(scalars));
    double* const x = device_data<double>(operands.output);
    double* const r = device_data<double>(work);
    double* const p = r + n;
    double* const v = p + n;
    require_cuda(cudaMemsetAsync(x, 0, n * sizeof(double), stream), "cudaMemsetAsync");
    REQUIRE(cublasDcopy, blas.get(), n, device_data<double>(operands.inputs[3]), 1, r, 1);
    REQUIRE(cublasDcopy, blas.get(), n, r, 1, p, 1);
    REQUIRE(cublasDdot, blas.get(), n, r, 1, r, 1, &s->rho);
    for (int iteration = 0; iteration < compare::SparseCase::iterations; ++iteration) {
      multiply();
      REQUIRE(cublasDdot, blas.get(), n, p, 1, v, 1, &s->curvature);
      find_alpha<<<1, 1, 0, stream>>>(s);
      REQUIRE(cublasDaxpy, blas.get(), n, &s->alpha, p, 1, x, 1);
      REQUIRE(cublasDaxpy, blas.get(), n, &s->minus_alpha, v, 1, r, 1);
      REQUIRE(cublasDdot, blas.get(), n, r, 1, r, 1, &s->next_rho);
      find_beta<<<1, 1, 0, stream>>>(s);
      REQUIRE(cublasDgeam, blas.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, 1, &s->beta, p, n, &s->unit, r, n, p, n);
    }
  };
}

bool is_product(const compare::Case& subject) {
  return is_sparse_f64(subject, compare::SparseCase::Job::product);
}
bool is_triangle(const compare::Case& subject) {
  return is_sparse_f64(subject, compare::SparseCase::Job::triangle);
}

const Registration product{Peer{"sparse", "cusparse", Backend::cuda, prepare_product, nullptr, is_product}};
const Registration triangle{
    Peer{"sparse", "cusparse", Backend::cuda, prepare_triangle, nullptr, is_triangle}};
const Registration cg{Peer{"sparse", "cusparse", Backend::cuda, prepare_cg, nullptr, is_plain_cg}};

}  // namespace
}  // namespace troika::bench
