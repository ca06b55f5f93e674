#include <algorithm>
#include <array>

#include "backends/opencl/device.hpp"
#include "backends/opencl/signature.hpp"
#include "core/fail.hpp"

namespace troika::backend::opencl {
namespace {

void compile(cl_program program, const OpenclDevice& target, const ProgramSource& source) {
  cl_device_id device = target.id();
  std::string options = target.has_nvidia_driver() ? "" : "-cl-kernel-arg-info";
  for (const std::string& option : source.opencl_options) options += " " + option;
  try {
    check(driver().clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr), "compiling");
  } catch (const Error& error) {
    fail(error.code(), "{}\n{}", error.what(),
         query_text(driver().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG));
  }
}

/// Macros go into the text: as options, drivers split them at spaces, each in its own way.
std::string text_of(const ProgramSource& source) {
  std::string text;
  for (const auto& [name, value] : source.defines) text += fmt::format("#define {} {}\n", name, value);
  return text + (text.empty() ? "" : "#line 1\n") + source.opencl;
}

std::vector<std::byte> binary_of(cl_program program, cl_device_id device) {
  // A program has a slot for each device of its context, and a borrowed context may have several.
  const std::size_t slots = query<cl_uint>(driver().clGetProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
  std::vector<cl_device_id> devices(slots);
  std::vector<std::size_t> sizes(slots);
  std::vector<std::byte*> targets(slots);
  const auto fetch = [&](cl_program_info what, auto& values) {
    check(driver().clGetProgramInfo(program, what, std::span{values}.size_bytes(), values.data(), nullptr),
          "fetching compiled code");
  };
  fetch(CL_PROGRAM_DEVICES, devices);
  fetch(CL_PROGRAM_BINARY_SIZES, sizes);
  std::vector<std::vector<std::byte>> binaries(sizes.begin(), sizes.end());
  std::ranges::transform(binaries, targets.begin(), [](auto& binary) { return binary.data(); });
  fetch(CL_PROGRAM_BINARIES, targets);
  return binaries[(std::ranges::find(devices, device) - devices.begin()) % slots];
}

class OpenclProgram final : public Program {
 public:
  OpenclProgram(Owned<cl_program> program, const OpenclDevice& device, Signatures signatures)
      : program_{std::move(program)},
        device_{device.id()},
        max_block_threads_{device.info().max_block_threads},
        signatures_{std::move(signatures)} {}

  [[nodiscard]] std::unique_ptr<Kernel> kernel(const std::string& name) const override {
    const auto found = signatures_.find(name);
    if (found == signatures_.end()) return nullptr;
    const Signature& signature = found->second;
    if (signature.local_parameters > (signature.ends_in_local ? 1 : 0)) {
      refuse("kernel '{}' may have only one __local parameter, its last, which gets Launch::shared_bytes",
             name);
    }
    if (std::ranges::any_of(signature.parameters, is_unpaired)) {
      refuse("kernel '{}' must take a sampler_t right after each image, and no other; one Texture gives both",
             name);
    }

    auto kernel = std::make_unique<OpenclKernel>();
    kernel->kernel = create("loading a kernel", driver().clCreateKernel, program_.get(), name.c_str());
    kernel->parameters = signature.parameters;
    kernel->takes_shared_memory = signature.ends_in_local;
    const auto get = [&]<typename Value>(cl_kernel_work_group_info what, Value /*type*/) {
      return query<Value>(driver().clGetKernelWorkGroupInfo, kernel->kernel.get(), device_, what);
    };
    const auto required = get(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, std::array<std::size_t, 3>{});
    kernel->required_block = {required[0], required[1], required[2]};
    kernel->info.max_block_threads =
        static_cast<int>(required[0] > 0 ? required[0] * required[1] * required[2]
                                         : get(CL_KERNEL_WORK_GROUP_SIZE, std::size_t{}));
    kernel->info.max_block_threads = std::min(kernel->info.max_block_threads, max_block_threads_);
    kernel->info.static_shared_bytes = get(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong{});
    kernel->info.spill_bytes = get(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong{});
    return kernel;
  }

  [[nodiscard]] std::vector<std::byte> binary() const override { return binary_of(program_.get(), device_); }

  /// The signatures, a zero byte, and the binary.
  [[nodiscard]] std::vector<std::byte> save() const override {
    const std::string text = to_text(signatures_) + '\0';
    const auto head = std::as_bytes(std::span{text});
    std::vector<std::byte> saved = binary();
    saved.insert(saved.begin(), head.begin(), head.end());
    return saved;
  }

 private:
  Owned<cl_program> program_;
  cl_device_id device_;
  int max_block_threads_;
  Signatures signatures_;
};

}  // namespace

std::unique_ptr<Program> OpenclDevice::build(const ProgramSource& source) {
  if (source.opencl.empty()) refuse("its source has no `opencl` text");
  const std::string text = text_of(source);
  const char* start = text.c_str();
  Owned<cl_program> program =
      create("compiling", driver().clCreateProgramWithSource, context(), 1, &start, nullptr);
  compile(program.get(), *this, source);
  Signatures signatures;
  if (has_nvidia_driver()) {
    const std::vector<std::byte> ptx = binary_of(program.get(), id_);
    signatures = signatures_in_ptx({reinterpret_cast<const char*>(ptx.data()), ptx.size()});
  } else {
    signatures = read_signatures(program.get());
  }
  return std::make_unique<OpenclProgram>(std::move(program), *this, std::move(signatures));
}

std::string OpenclDevice::compiler(const ProgramSource& source) {
  if (source.opencl.empty()) return "";
  auto* const platform = query<cl_platform_id>(driver().clGetDeviceInfo, id_, CL_DEVICE_PLATFORM);
  return fmt::format("{}, {}", query_text(driver().clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
                     query_text(driver().clGetDeviceInfo, id_, CL_DEVICE_VERSION));
}

std::unique_ptr<Program> OpenclDevice::load(std::span<const std::byte> saved, const ProgramSource& source) {
  const std::string text{reinterpret_cast<const char*>(saved.data()),
                         static_cast<std::size_t>(std::ranges::find(saved, std::byte{0}) - saved.begin())};
  if (text.size() + 1 >= saved.size()) fail(ErrorCode::compile_failed, "the saved program has no binary");
  const auto* binary = reinterpret_cast<const unsigned char*>(saved.data()) + text.size() + 1;
  const std::size_t bytes = saved.size() - text.size() - 1;
  Owned<cl_program> program = create("loading compiled code", driver().clCreateProgramWithBinary, context(),
                                     1, &id_, &bytes, &binary, nullptr);
  compile(program.get(), *this, source);
  return std::make_unique<OpenclProgram>(std::move(program), *this, parse_signatures(text));
}

}  // namespace troika::backend::opencl
