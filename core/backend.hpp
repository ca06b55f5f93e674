// What a backend implements. The core checks every argument before it calls down, and keeps each object alive
// for as long as queued work or another object needs it. Failures are thrown as troika::Error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "troika/cpu_kernel.hpp"
#include "troika/device_info.hpp"
#include "troika/kernel.hpp"
#include "troika/program.hpp"
#include "troika/tensor_map.hpp"
#include "troika/texture.hpp"

namespace troika::backend {

inline constexpr std::size_t max_alignment = 128;

/// The largest power of two, up to max_alignment, that divides an address.
inline std::size_t alignment_of(const void* address) {
  const std::uintptr_t bits = reinterpret_cast<std::uintptr_t>(address) | max_alignment;
  return bits & (~bits + 1);
}

struct Memory {
  /// What a kernel gets: a device pointer, a cl_mem or a host pointer. Null if kernels cannot reach it.
  void* handle = nullptr;
  /// Where the host can reach it: set for pinned memory and for all of the CPU backend's.
  std::byte* host = nullptr;
  std::size_t alignment = max_alignment;
  /// Frees, releases or unregisters the memory.
  std::shared_ptr<void> owner{};
  /// Where it lies, for telling overlaps. If `handle` is an address, these stay as they are. Otherwise
  /// `parent` names the whole allocation, and the memory starts `offset` bytes into it.
  const void* parent = nullptr;
  std::size_t offset = 0;
};

/// The base of everything that a backend hands out.
class Object {
 public:
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

class Kernel : public Object {
 public:
  KernelInfo info;
  std::optional<std::vector<Parameter>> parameters;  ///< Empty where the driver cannot tell.
};

class Program : public Object {
 public:
  struct Variable {
    Memory memory;
    std::size_t bytes = 0;
  };

  /// Null if the program has no such kernel.
  [[nodiscard]] virtual std::unique_ptr<Kernel> kernel(const std::string& name) const = 0;
  [[nodiscard]] virtual std::optional<Variable> variable(const std::string& /*name*/) const { return {}; }
  [[nodiscard]] virtual std::vector<std::byte> binary() const { return {}; }
  /// What Device::load needs to make this program again.
  [[nodiscard]] virtual std::vector<std::byte> save() const { return binary(); }
};

struct TextureLayout {
  Type type = Type::f32;
  int channels = 1;    ///< 1, 2 or 4.
  int dimensions = 1;  ///< Without the layers.
  Dim3 extent{};       ///< From the last axis to the first, so layers follow the dimensions.
  TextureOptions options{};

  [[nodiscard]] std::size_t row_bytes() const { return extent.x * channels * size_of(type); }
  [[nodiscard]] std::size_t bytes() const { return row_bytes() * extent.y * extent.z; }
};

class Texture : public Object {
 public:
  TextureLayout layout;
  void* handle = nullptr;  ///< What a KernelCall's argument holds.
};

/// One side of a Copy: a Memory's handle or, if on_host, an address.
struct Location {
  void* base = nullptr;
  bool on_host = false;
  std::size_t offset = 0;
  std::size_t pitch = 0;

  /// For a backend whose handles are addresses too.
  [[nodiscard]] std::byte* address(std::size_t row = 0) const {
    return static_cast<std::byte*>(base) + offset + row * pitch;
  }
};

/// Never empty. At most one side is on the host.
struct Copy {
  Location source;
  Location target;
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
};

/// All of a texture's texels, from a Memory's handle.
struct TextureCopy {
  void* source = nullptr;
  std::size_t offset = 0;
  const Texture* target = nullptr;
};

struct Fill {
  void* handle = nullptr;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::uint8_t value = 0;
};

/// Each argument is the bytes of a value, or of a Memory's handle. They last only until Queue::run returns.
struct KernelCall {
  const Kernel* kernel = nullptr;
  Launch launch;
  std::span<const void* const> arguments;
  std::span<const std::size_t> argument_bytes;
};

using Command = std::variant<Copy, TextureCopy, Fill, KernelCall>;

/// Commands that the driver replays as one.
class Graph : public Object {};

class Event : public Object {
 public:
  [[nodiscard]] virtual bool done() const = 0;
  virtual void wait() const = 0;
  /// Both are timed, done, and of one device.
  [[nodiscard]] virtual double seconds_since(const Event& start) const = 0;
  /// Once done: a failure of earlier work that left the device usable. done() and wait() leave such a failure
  /// alone, so that the core's own waits do not swallow it.
  [[nodiscard]] virtual std::exception_ptr failure() const { return {}; }
  /// Throws that failure, which the queue then counts as reported.
  virtual void throw_failure() const {}
};

/// Asynchronous and in order. The core makes one call at a time, except that finish() may run beside others.
class Queue : public Object {
 public:
  virtual void run(const Copy& copy) = 0;
  virtual void run(const TextureCopy& copy) = 0;
  virtual void run(const Fill& fill) = 0;
  virtual void run(const KernelCall& call) = 0;
  /// Only for a Graph from Device::make_graph.
  virtual void replay(const Graph& /*graph*/) {}

  [[nodiscard]] virtual std::shared_ptr<Event> record(bool timed) = 0;
  /// Makes later work wait for an event of any backend. False if only the host can wait for that one.
  [[nodiscard]] virtual bool wait(const Event& event) = 0;
  virtual void finish() = 0;
  /// After finish(): as Event::throw_failure.
  virtual void throw_failure() {}

  /// The driver's handle, for troika/interop.
  [[nodiscard]] virtual void* native() const { return nullptr; }

  void submit(const Command& command) {
    std::visit([this](const auto& alternative) { run(alternative); }, command);
  }
};

/// Safe to call from many threads.
class Device : public Object {
 public:
  explicit Device(DeviceInfo info) : info_{std::move(info)} {}
  [[nodiscard]] const DeviceInfo& info() const noexcept { return info_; }

  [[nodiscard]] virtual Memory allocate(std::size_t bytes) = 0;
  [[nodiscard]] virtual Memory allocate_pinned(std::size_t bytes) = 0;
  [[nodiscard]] virtual Memory register_host(std::span<std::byte> memory) = 0;
  /// Frees whatever the backend keeps beside the core's pools.
  virtual void trim() {}
  /// Whether this device's queues can now copy from and to `other`'s handles.
  [[nodiscard]] virtual bool reach(Device& /*other*/) { return false; }

  [[nodiscard]] virtual std::unique_ptr<Queue> make_queue() = 0;
  /// Null if the backend has no graphs; the core then replays the commands one by one.
  [[nodiscard]] virtual std::unique_ptr<Graph> make_graph(std::span<const Command> /*commands*/) {
    return {};
  }

  [[nodiscard]] virtual std::unique_ptr<Program> build(const ProgramSource& source) = 0;
  /// Names the compiler that build() would run, for the program cache's key. Empty if it would run none.
  [[nodiscard]] virtual std::string compiler(const ProgramSource& /*source*/) { return {}; }
  [[nodiscard]] virtual std::unique_ptr<Program> load(std::span<const std::byte> /*saved*/,
                                                      const ProgramSource& /*source*/) {
    return {};
  }

  /// Only where DeviceInfo::has_tensor_maps. `array` lies in `memory`.
  [[nodiscard]] virtual TensorMap::Descriptor map_tensor(const Memory& /*memory*/, const Array& /*array*/,
                                                         const Shape& /*box*/,
                                                         const TensorMapOptions& /*options*/) {
    return {};
  }

  /// These two only where DeviceInfo::has_textures. The first ignores the layout's own extent. The
  /// second gives the texture that layout, but with four channels if the device has no format for fewer.
  [[nodiscard]] virtual Dim3 max_texture_extent(const TextureLayout& layout) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Texture> make_texture(const TextureLayout& layout) = 0;

  /// False if the device has no threads of its own to limit.
  [[nodiscard]] virtual bool set_thread_limit(int /*threads*/) { return false; }
  /// Marks a stretch of this thread's time for the vendor's profiler.
  virtual void begin_range(const char* /*name*/) {}
  virtual void end_range() {}

 private:
  DeviceInfo info_;
};

}  // namespace troika::backend
