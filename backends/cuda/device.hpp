#pragma once

#include <memory>

#include "backends/cuda/driver.hpp"
#include "core/backend.hpp"

namespace troika::backend::cuda {

[[nodiscard]] DeviceInfo describe(CUdevice device);

class CudaDevice final : public Device {
 public:
  static constexpr Backend backend = Backend::cuda;

  /// Works in the host's context, or else in the device's primary one, which the CUDA runtime shares.
  explicit CudaDevice(CUdevice device, CUcontext borrowed = nullptr);
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override;

  Memory allocate(std::size_t bytes) override;
  Memory allocate_pinned(std::size_t bytes) override;
  Memory register_host(std::span<std::byte> memory) override;
  bool reach(Device& other) override;

  std::unique_ptr<Queue> make_queue() override;
  [[nodiscard]] std::unique_ptr<Queue> borrow_queue(CUstream stream) const;
  std::unique_ptr<Graph> make_graph(std::span<const Command> commands) override;

  std::unique_ptr<Program> build(const ProgramSource& source) override;
  std::string compiler(const ProgramSource& source) override;
  std::unique_ptr<Program> load(std::span<const std::byte> saved, const ProgramSource& source) override;

  TensorMap::Descriptor map_tensor(const Memory& memory, const Array& array, const Shape& box,
                                   const TensorMapOptions& options) override;
  [[nodiscard]] Dim3 max_texture_extent(const TextureLayout& layout) const override;
  std::unique_ptr<Texture> make_texture(const TextureLayout& layout) override;

  void begin_range(const char* name) override;
  void end_range() override;

  [[nodiscard]] CUcontext context() const { return context_; }

 private:
  /// Takes over host memory that the driver has pinned; `unpin` undoes that.
  [[nodiscard]] Memory own_pinned(void* host, CUresult (*unpin)(void*)) const;

  CUdevice device_;
  CUcontext context_;
  bool is_primary_;
};

struct CudaKernel final : Kernel {
  CUfunction function = nullptr;
};

/// Its handle is the texture object.
struct CudaTexture final : Texture {
  std::shared_ptr<CUarray_st> array;
  std::shared_ptr<void> object;  ///< Destroys the texture object, before the array goes.
};

}  // namespace troika::backend::cuda
