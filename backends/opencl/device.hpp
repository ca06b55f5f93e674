#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backends/opencl/driver.hpp"
#include "backends/opencl/launch_order.hpp"
#include "core/backend.hpp"

namespace troika::backend::opencl {

/// The usable devices of every platform, GPUs first. Throws unavailable if there are none.
[[nodiscard]] const std::vector<cl_device_id>& all_devices();
[[nodiscard]] DeviceInfo describe(cl_device_id device);

class OpenclDevice final : public Device {
 public:
  static constexpr Backend backend = Backend::opencl;

  /// The Device for one device of a context, which is made if `context` is null.
  [[nodiscard]] static troika::Device share(cl_context context, cl_device_id device);

  OpenclDevice(Owned<cl_context> context, cl_device_id device);

  Memory allocate(std::size_t bytes) override;
  Memory allocate_pinned(std::size_t bytes) override;
  Memory register_host(std::span<std::byte> memory) override;

  std::unique_ptr<Queue> make_queue() override;
  [[nodiscard]] std::unique_ptr<Queue> borrow_queue(cl_command_queue queue) const;

  std::unique_ptr<Program> build(const ProgramSource& source) override;
  std::string compiler(const ProgramSource& source) override;
  std::unique_ptr<Program> load(std::span<const std::byte> saved, const ProgramSource& source) override;

  [[nodiscard]] Dim3 max_texture_extent(const TextureLayout& layout) const override;
  std::unique_ptr<Texture> make_texture(const TextureLayout& layout) override;

  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] cl_device_id id() const { return id_; }
  [[nodiscard]] bool has_nvidia_driver() const { return info().driver.starts_with("NVIDIA"); }
  [[nodiscard]] bool is_pocl() const { return info().driver.starts_with("Portable Computing Language"); }

 private:
  [[nodiscard]] Owned<cl_mem> make_buffer(cl_mem_flags flags, std::size_t bytes, void* host = nullptr) const;
  /// Drivers allocate on first use. Using it now puts a lack of memory where the pool can trim and try again.
  void make_resident(cl_mem memory) const;
  /// A buffer that is the host's memory, on a device that shares it. `owner` frees that memory, if anyone
  /// does.
  [[nodiscard]] Memory wrap_host(std::span<std::byte> memory, std::shared_ptr<void> owner) const;

  Owned<cl_context> context_;
  cl_device_id id_;
  Owned<cl_command_queue> service_;  ///< For setting memory up, behind nobody's work.
};

/// Its handle is its own address, since it stands for two arguments.
struct OpenclTexture final : Texture {
  Owned<cl_mem> image;
  Owned<cl_sampler> sampler;
  std::shared_ptr<std::byte> detour;  ///< Host memory that the texels pass through, where they must.
};

struct OpenclKernel final : Kernel {
  Owned<cl_kernel> kernel;
  bool takes_shared_memory = false;
  Dim3 required_block{0, 0, 0};  ///< Its reqd_work_group_size, if it has one.
  mutable std::mutex mutex;      ///< OpenCL keeps arguments in the kernel object until it is enqueued.
  mutable LaunchOrder order;     ///< Under that mutex. Only PoCL needs it.
};

}  // namespace troika::backend::opencl
