#include "backends/cuda/driver.hpp"

#include "core/fail.hpp"

namespace troika::backend::cuda {
namespace {

std::string describe(const Driver& table, CUresult result) {
  const char* name = nullptr;
  const char* text = nullptr;
  if (table.cuGetErrorName(result, &name) != CUDA_SUCCESS ||
      table.cuGetErrorString(result, &text) != CUDA_SUCCESS) {
    return fmt::format("error {}", static_cast<int>(result));
  }
  return fmt::format("{} ({})", text, name);
}

Driver load() {
  const detail::SharedLibrary library{{"libcuda.so.1"}, "no NVIDIA driver is installed"};
  Driver table;
  decltype(&cuDriverGetVersion) get_version = nullptr;
  library.bind(get_version, "cuDriverGetVersion");
  if (get_version(&table.version) == CUDA_SUCCESS && table.version / 1000 < CUDA_VERSION / 1000) {
    fail(ErrorCode::unavailable,
         "the NVIDIA driver supports CUDA {}.{}, but this build's kernels need {}.0; update it",
         table.version / 1000, table.version % 1000 / 10, CUDA_VERSION / 1000);
  }
  TROIKA_CUDA_FUNCTIONS(TROIKA_BIND_FUNCTION)
  library.bind_if_present(table.parameter_info, "cuFuncGetParamInfo");
  if (const CUresult result = table.cuInit(0); result != CUDA_SUCCESS) {
    fail(ErrorCode::unavailable, "the NVIDIA driver did not start: {}", describe(table, result));
  }
  return table;
}

ErrorCode code_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY: return ErrorCode::out_of_memory;
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_INVALID_CLUSTER_SIZE:
    case CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED: return ErrorCode::invalid_argument;
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION: return ErrorCode::unsupported;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_SOURCE: return ErrorCode::compile_failed;
    // After any of these, every call in the context fails.
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_MISALIGNED_ADDRESS: return ErrorCode::device_lost;
    default: return ErrorCode::driver_failed;
  }
}

}  // namespace

const Driver& driver() {
  static Driver table = load();  // Not const, since the tests swap in functions that fail.
  return table;
}

void throw_error(CUresult result, std::string_view doing) {
  fail(code_of(result), "CUDA failed while {}: {}", doing, describe(driver(), result));
}

ContextScope::ContextScope(CUcontext context) noexcept {
  CUcontext current = nullptr;
  driver().cuCtxGetCurrent(&current);
  if (current != context) pushed_ = driver().cuCtxPushCurrent(context) == CUDA_SUCCESS;
}

ContextScope::~ContextScope() {
  CUcontext ours = nullptr;
  if (pushed_) driver().cuCtxPopCurrent(&ours);
}

}  // namespace troika::backend::cuda
