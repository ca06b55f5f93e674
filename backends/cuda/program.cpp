#include <algorithm>
#include <array>

#include "backends/cuda/device.hpp"
#include "backends/cuda/nvrtc.hpp"
#include "core/fail.hpp"
#include "core/file_stamp.hpp"

namespace troika::backend::cuda {
namespace {

std::optional<std::vector<Parameter>> parameters_of(CUfunction function) {
  if (driver().parameter_info == nullptr) return {};
  std::vector<Parameter> parameters;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  while (driver().parameter_info(function, parameters.size(), &offset, &bytes) == CUDA_SUCCESS) {
    parameters.push_back({Parameter::Kind::unknown, bytes});
  }
  return parameters;
}

class CudaProgram final : public Program {
 public:
  CudaProgram(const CudaDevice& device, std::span<const std::byte> image)
      : device_{&device}, image_{image.begin(), image.end()} {
    image_.push_back(std::byte{0});  // The driver reads PTX up to a terminator.
    std::string log(16384, '\0');
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
    const ContextScope scope{device.context()};
    try {
      check(
          driver().cuModuleLoadDataEx(&module_, image_.data(), options.size(), options.data(), values.data()),
          "loading code");
    } catch (const Error& error) {
      fail(error.code(), "{}{}{}", error.what(), log[0] == '\0' ? "" : "\n", log.c_str());
    }
  }
  CudaProgram(const CudaProgram&) = delete;
  CudaProgram& operator=(const CudaProgram&) = delete;
  ~CudaProgram() override {
    const ContextScope scope{device_->context()};
    driver().cuModuleUnload(module_);
  }

  [[nodiscard]] std::unique_ptr<Kernel> kernel(const std::string& name) const override {
    const ContextScope scope{device_->context()};
    auto kernel = std::make_unique<CudaKernel>();
    const CUresult result = driver().cuModuleGetFunction(&kernel->function, module_, name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return nullptr;
    check(result, "loading a kernel");

    const auto get = [&](CUfunction_attribute attribute) {
      int value = 0;
      check(driver().cuFuncGetAttribute(&value, attribute, kernel->function), "describing a kernel");
      return value;
    };
    kernel->info.max_block_threads = get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    kernel->info.static_shared_bytes = get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    kernel->info.registers = get(CU_FUNC_ATTRIBUTE_NUM_REGS);
    kernel->info.spill_bytes = get(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    kernel->parameters = parameters_of(kernel->function);
    // Without this, a launch gets at most 48 KiB.
    const auto dynamic_bytes =
        static_cast<int>(device_->info().max_shared_bytes - kernel->info.static_shared_bytes);
    check(driver().cuFuncSetAttribute(kernel->function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      dynamic_bytes),
          "raising a kernel's shared memory");
    return kernel;
  }

  [[nodiscard]] std::optional<Variable> variable(const std::string& name) const override {
    const ContextScope scope{device_->context()};
    CUdeviceptr pointer = 0;
    std::size_t bytes = 0;
    const CUresult result = driver().cuModuleGetGlobal(&pointer, &bytes, module_, name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) return {};
    check(result, "looking up a variable");
    return Variable{{.handle = as_pointer(pointer), .alignment = alignment_of(as_pointer(pointer))}, bytes};
  }

  [[nodiscard]] std::vector<std::byte> binary() const override { return {image_.begin(), image_.end() - 1}; }

  /// NVRTC's stamp, a zero byte and the image. Loading NVRTC to ask for its version would take far longer
  /// than the rest of a hit in the cache.
  [[nodiscard]] std::vector<std::byte> save() const override {
    const std::string& stamp = nvrtc_stamp();
    const auto head = std::as_bytes(std::span{stamp.c_str(), stamp.size() + 1});
    std::vector<std::byte> saved = binary();
    saved.insert(saved.begin(), head.begin(), head.end());
    return saved;
  }

 private:
  const CudaDevice* device_;
  std::vector<std::byte> image_;
  CUmodule module_ = nullptr;
};

}  // namespace

std::unique_ptr<Program> CudaDevice::build(const ProgramSource& source) {
  if (source.cuda.empty() == source.cuda_binary.empty()) {
    refuse("its source needs either `cuda` or `cuda_binary`, and has {}",
           source.cuda.empty() ? "neither" : "both");
  }
  if (source.cuda.empty()) return std::make_unique<CudaProgram>(*this, source.cuda_binary);
  return std::make_unique<CudaProgram>(*this, nvrtc_compile(source, info().compute_capability));
}

std::string CudaDevice::compiler(const ProgramSource& source) {
  return !source.cuda.empty() && source.cuda_binary.empty() ? "NVRTC" : "";
}

std::unique_ptr<Program> CudaDevice::load(std::span<const std::byte> saved, const ProgramSource& /*source*/) {
  const auto end = std::ranges::find(saved, std::byte{0});
  const std::string_view stamp{reinterpret_cast<const char*>(saved.data()),
                               static_cast<std::size_t>(end - saved.begin())};
  if (end == saved.end() || !detail::is_unchanged(stamp)) {
    fail(ErrorCode::unavailable, "the NVRTC that compiled this code has changed");
  }
  return std::make_unique<CudaProgram>(*this, saved.subspan(stamp.size() + 1));
}

}  // namespace troika::backend::cuda
