#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "backends/cpu/arena.hpp"
#include "core/backend.hpp"

namespace troika::backend::cpu {

[[nodiscard]] DeviceInfo describe();

/// Memory for Block::shared. A thread that waits in a nested loop may start another block, so this memory
/// belongs to calls and not to threads.
class SharedMemory {
 public:
  struct Lease {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
  };

  [[nodiscard]] Lease take(std::size_t bytes);
  void give_back(Lease lease);
  void clear();

 private:
  std::mutex mutex_;
  std::vector<Lease> idle_;
};

class CpuDevice final : public Device {
 public:
  static constexpr Backend backend = Backend::cpu;

  /// Runs in an arena of its own, or else in the one given.
  explicit CpuDevice(DeviceInfo info, std::shared_ptr<Arena> borrowed = nullptr);

  Memory allocate(std::size_t bytes) override;
  Memory allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  Memory register_host(std::span<std::byte> memory) override;
  void trim() override { shared_memory_.clear(); }
  std::unique_ptr<Queue> make_queue() override;
  std::unique_ptr<Program> build(const ProgramSource& source) override;
  [[nodiscard]] Dim3 max_texture_extent(const TextureLayout& layout) const override;
  std::unique_ptr<Texture> make_texture(const TextureLayout& layout) override;
  bool set_thread_limit(int threads) override;

  [[nodiscard]] std::shared_ptr<Arena> arena() const;
  [[nodiscard]] SharedMemory& shared_memory() { return shared_memory_; }

 private:
  bool is_borrowed_;
  mutable std::mutex mutex_;
  std::shared_ptr<Arena> arena_;
  SharedMemory shared_memory_;
};

/// Its handle is its own address, which a Sampler holds.
struct CpuTexture final : Texture {
  std::shared_ptr<std::byte> texels;
};

}  // namespace troika::backend::cpu
