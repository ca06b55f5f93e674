// Stands in for this folder in a build without the CUDA toolkit.
#include "backends/backends.hpp"
#include "core/fail.hpp"
#include "troika/interop/cuda.hpp"

namespace troika {
namespace {

[[noreturn]] void absent() {
  fail(ErrorCode::unavailable, "this build has no CUDA backend; build again with nvcc 12 or later installed");
}

}  // namespace

std::vector<DeviceInfo> backend::cuda::list() { absent(); }
Device backend::cuda::open(int /*index*/) { absent(); }

Queue borrow_cuda_stream(CUstream_st* /*stream*/) { absent(); }
Queue borrow_default_cuda_stream(const Device& /*device*/) { absent(); }
Buffer borrow_cuda_memory(const Device& /*device*/, void* /*pointer*/, std::size_t /*bytes*/) { absent(); }
void order_cuda_streams(const Device& /*device*/, CUstream_st* /*earlier*/, CUstream_st* /*later*/) {
  absent();
}
void finish_cuda_context(const Device& /*device*/) { absent(); }
CUctx_st* cuda_context(const Device& /*device*/) { absent(); }
CUstream_st* cuda_stream(const Queue& /*queue*/) { absent(); }
void* cuda_pointer(const Buffer& /*buffer*/) { absent(); }

}  // namespace troika
