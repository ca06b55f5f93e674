// Checks a launch against its kernel and device, so that no driver sees a bad one.
#include <array>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/queue_state.hpp"

namespace troika {

using detail::Access;
using detail::Storage;

namespace {

constexpr std::size_t max_arguments = 128;

std::string text_of(const Dim3& size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); }

bool within(const Dim3& size, std::int64_t least, const Dim3& most) {
  return size.x >= least && size.y >= least && size.z >= least && size.x <= most.x && size.y <= most.y &&
         size.z <= most.z;
}

double volume(const Dim3& size) {
  return static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z);
}

void check_cluster(const Launch& launch, std::string_view name, const DeviceInfo& device) {
  const Dim3& cluster = launch.cluster;
  if (cluster == Dim3{}) return;
  if (!within(cluster, 1, device.max_grid) || volume(cluster) > device.max_cluster_blocks) {
    refuse("launch of '{}': a cluster is {} blocks, but {} takes from 1 to {}", name, text_of(cluster),
           device.id, device.max_cluster_blocks);
  }
  if (launch.grid.x % cluster.x != 0 || launch.grid.y % cluster.y != 0 || launch.grid.z % cluster.z != 0) {
    refuse("launch of '{}': clusters of {} do not divide the grid of {}", name, text_of(cluster),
           text_of(launch.grid));
  }
}

void check_geometry(const Launch& launch, const KernelInfo& kernel, const DeviceInfo& device) {
  if (!within(launch.grid, 0, device.max_grid) || volume(launch.grid) > 0x1p62) {
    refuse("launch of '{}': the grid is {} blocks, but {} takes from 0 to {}", kernel.name,
           text_of(launch.grid), device.id, text_of(device.max_grid));
  }
  if (!within(launch.block, 1, device.max_block)) {
    refuse("launch of '{}': a block is {} threads, but {} takes from 1 to {}", kernel.name,
           text_of(launch.block), device.id, text_of(device.max_block));
  }
  if (volume(launch.block) > kernel.max_block_threads) {
    refuse("launch of '{}': a block is {} threads, but this kernel takes at most {} on {}", kernel.name,
           text_of(launch.block), kernel.max_block_threads, device.id);
  }
  if (launch.shared_bytes > device.max_shared_bytes ||
      launch.shared_bytes + kernel.static_shared_bytes > device.max_shared_bytes) {
    refuse("launch of '{}': {} bytes of shared memory, beside the kernel's own {}, exceed the {} that {} has",
           kernel.name, launch.shared_bytes, kernel.static_shared_bytes, device.max_shared_bytes, device.id);
  }
  check_cluster(launch, kernel.name, device);
}

/// A Texture travels as a pointer does. A TensorMap has a buffer too, but travels as a value.
bool is_pointer(const Argument& argument) {
  return Access::storage(argument) != nullptr && Access::value(argument).empty();
}

std::string_view name_of(Parameter::Kind kind) {
  return kind == Parameter::Kind::texture ? "Texture" : kind == Parameter::Kind::buffer ? "Buffer" : "value";
}

void check_argument(std::string_view name, std::size_t index, const Argument& argument,
                    const Parameter& parameter) {
  const bool is_buffer = is_pointer(argument);
  const Parameter::Kind kind = Access::is_texture(argument) ? Parameter::Kind::texture
                               : is_buffer                  ? Parameter::Kind::buffer
                                                            : Parameter::Kind::value;
  if (parameter.kind != Parameter::Kind::unknown && parameter.kind != kind) {
    refuse("launch of '{}': argument {} is a {}, but the kernel takes a {} there", name, index + 1,
           name_of(kind), name_of(parameter.kind));
  }
  const std::size_t bytes = is_buffer ? sizeof(void*) : Access::value(argument).size();
  if (bytes == 0 || (parameter.bytes != 0 && parameter.bytes != bytes)) {
    refuse("launch of '{}': argument {} is a {} of {} bytes, but the kernel takes {} bytes there", name,
           index + 1, is_buffer ? "pointer" : "value", bytes, parameter.bytes);
  }
}

void check_arguments(const backend::Kernel& kernel, std::span<const Argument> arguments) {
  const std::string& name = kernel.info.name;
  if (kernel.parameters && kernel.parameters->size() != arguments.size()) {
    refuse("launch of '{}': the kernel takes {} argument(s), but got {}", name, kernel.parameters->size(),
           arguments.size());
  }
  if (arguments.size() > max_arguments) {
    refuse("launch of '{}': {} arguments are more than {}; pass a struct", name, arguments.size(),
           max_arguments);
  }
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    check_argument(name, index, arguments[index],
                   kernel.parameters ? (*kernel.parameters)[index] : Parameter{});
  }
}

void check_reachable(std::string_view name, std::size_t index, const Storage& buffer,
                     const detail::Context& context) {
  if (&buffer.context() != &context) {
    refuse("launch of '{}': argument {} belongs to another device ({}) than the queue ({})", name, index + 1,
           buffer.context().info().id, context.info().id);
  }
  if (buffer.memory().handle == nullptr && buffer.size() > 0) {
    fail(ErrorCode::unsupported,
         "launch of '{}': argument {} is a PinnedBuffer, which {} cannot map; upload it", name, index + 1,
         context.info().id);
  }
}

}  // namespace

Argument::Argument(const Buffer& buffer) noexcept : storage_{&Access::state(buffer)} {}

Argument::Argument(const PinnedBuffer& buffer) noexcept : storage_{&Access::state(buffer)} {}

Argument::Argument(const TensorMap& map) noexcept
    : storage_{&Access::state(map.buffer_)}, value_{map.descriptor_} {}

Argument::Argument(const Texture& texture) noexcept
    : storage_{Access::state(texture).storage.get()}, is_texture_{true} {}

void Queue::launch_with(const Kernel& kernel, const Launch& launch,
                        std::span<const Argument> arguments) const {
  const backend::Kernel& code = *Access::state(kernel).kernel;
  const detail::Context& context = state_->context();
  if (const detail::Context& owner = *Access::state(kernel).program->context; &owner != &context) {
    refuse("launch of '{}': the kernel was built for another device ({}) than the queue's ({})",
           code.info.name, owner.info().id, context.info().id);
  }
  check_geometry(launch, code.info, context.info());
  check_arguments(code, arguments);

  std::array<const void*, max_arguments> values;
  std::array<std::size_t, max_arguments> sizes;
  std::array<Storage*, max_arguments> buffers;
  std::size_t buffer_count = 0;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    Storage* buffer = Access::storage(arguments[index]);
    if (buffer != nullptr) {
      check_reachable(code.info.name, index, *buffer, context);
      buffers[buffer_count++] = buffer;
    }
    if (buffer != nullptr && is_pointer(arguments[index])) {
      values[index] = &buffer->memory().handle;
      sizes[index] = sizeof(void*);
    } else {
      values[index] = Access::value(arguments[index]).data();
      sizes[index] = Access::value(arguments[index]).size();
    }
  }
  if (volume(launch.grid) == 0) return;
  state_->submit(
      backend::KernelCall{&code, launch, {values.data(), arguments.size()}, {sizes.data(), arguments.size()}},
      {buffers.data(), buffer_count}, Access::shared(kernel));
}

}  // namespace troika
