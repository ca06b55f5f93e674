// Checks a Texture against what every driver takes and against its device's limits.
#include "troika/texture.hpp"

#include <fmt/format.h>

#include <array>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/queue_state.hpp"

namespace troika {

using backend::TextureLayout;
using detail::Access;
using detail::Storage;

namespace {

void check_options(const TextureOptions& options) {
  if (options.sampling != Sampling::nearest && options.sampling != Sampling::linear) {
    refuse("Texture: sampling is {}, which is no Sampling", static_cast<int>(options.sampling));
  }
  if (options.addressing != Addressing::clamp && options.addressing != Addressing::wrap) {
    refuse("Texture: addressing is {}, which is no Addressing", static_cast<int>(options.addressing));
  }
  if (options.addressing == Addressing::wrap && !options.normalized_coordinates) {
    refuse("Texture: Addressing::wrap needs normalized_coordinates");
  }
}

TextureLayout checked_layout(Type type, const Shape& shape, const TextureOptions& options) {
  check_options(options);
  if (type != Type::u8 && type != Type::u16 && type != Type::f16 && type != Type::f32) {
    fail(ErrorCode::unsupported, "Texture: the type is {}, but must be u8, u16, f16 or f32", name_of(type));
  }
  const int axes = shape.rank() - (options.has_channels ? 1 : 0);
  const int dimensions = axes - (options.layered ? 1 : 0);
  if (dimensions < 1 || axes > 3) {
    refuse("Texture: shape {} must have {} axes{}{}", to_string(shape), options.layered ? "1 or 2" : "1 to 3",
           options.layered ? " after that of the layers" : "",
           options.has_channels ? " before that of the channels" : "");
  }
  if (shape.size() == 0) refuse("Texture: shape {} has no texel to sample", to_string(shape));
  const std::int64_t channels = options.has_channels ? shape[-1] : 1;
  if (channels > 4)
    refuse("Texture: shape {} has {} channels, but 4 is the most", to_string(shape), channels);
  const auto extent = [&](int from_last) { return from_last < axes ? shape[axes - 1 - from_last] : 1; };
  return {type,
          channels == 3 ? 4 : static_cast<int>(channels),
          dimensions,
          {extent(0), extent(1), extent(2)},
          options};
}

void check_fits(detail::Context& context, const TextureLayout& layout, const Shape& shape) {
  const DeviceInfo& device = context.info();
  if (!device.has_textures)
    fail(ErrorCode::unsupported, "Texture: {} ({}) has no textures", device.id, device.name);
  const Dim3 most = context.guard([&] { return context.backend().max_texture_extent(layout); });
  if (layout.extent.x > most.x || layout.extent.y > most.y || layout.extent.z > most.z) {
    const std::array limits{most.z, most.y, most.x};
    const int axes = layout.dimensions + (layout.options.layered ? 1 : 0);
    fail(ErrorCode::unsupported, "Texture: shape {} is beyond the extents ({}) that {} takes",
         to_string(shape), fmt::join(std::span{limits}.last(axes), ", "), device.id);
  }
  if (layout.bytes() > device.max_allocation_bytes) {
    fail(ErrorCode::out_of_memory, "Texture: cannot allocate {} bytes on {}: its largest allocation is {}",
         layout.bytes(), device.id, device.max_allocation_bytes);
  }
}

/// The pool may hold the memory that the driver lacks.
std::shared_ptr<backend::Texture> make_or_trim(detail::Context& context, const TextureLayout& layout) {
  try {
    return context.backend().make_texture(layout);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) throw;
  }
  context.pool().trim();
  return context.backend().make_texture(layout);
}

std::shared_ptr<const detail::TextureState> state_for(const Device& device, const TextureLayout& layout,
                                                      const Shape& shape) {
  detail::Context& context = Access::state(device);
  check_fits(context, layout, shape);
  const std::shared_ptr<backend::Texture> texture =
      context.guard([&] { return make_or_trim(context, layout); });
  return detail::make_state<detail::TextureState>(
      detail::make_state<Storage>(Access::shared(device),
                                  backend::Memory{.handle = texture->handle, .owner = texture},
                                  texture->layout.bytes(), Storage::AtEnd::wait),
      texture.get(), shape);
}

}  // namespace

Texture::Texture(const Device& device, Type type, const Shape& shape, const TextureOptions& options)
    : state_{state_for(device, checked_layout(type, shape, options), shape)} {}

Device Texture::device() const { return state_->storage->context().device(); }
Type Texture::type() const noexcept { return state_->texture->layout.type; }
const Shape& Texture::shape() const noexcept { return state_->shape; }
const TextureOptions& Texture::options() const noexcept { return state_->texture->layout.options; }
int Texture::stored_channels() const noexcept { return state_->texture->layout.channels; }
std::size_t Texture::size_bytes() const noexcept { return state_->storage->size(); }

void Queue::copy(const Buffer& source, const Texture& target, std::size_t source_offset) const {
  Storage& from = Access::state(source);
  Storage& to = *Access::state(target).storage;
  state_->check_owns("Queue::copy", "the source", from);
  state_->check_owns("Queue::copy", "the texture", to);
  if (source_offset > source.size() || to.size() > source.size() - source_offset) {
    refuse("Queue::copy: the texture's {} bytes, from byte {}, reach outside the source's {} bytes",
           to.size(), source_offset, source.size());
  }
  const backend::Texture* texture = Access::state(target).texture;
  if (const std::size_t texel = texture->layout.channels * size_of(target.type());
      source_offset % texel != 0) {
    refuse("Queue::copy: byte {} is not at a multiple of a texel's {} bytes", source_offset, texel);
  }
  state_->submit(backend::TextureCopy{from.memory().handle, source_offset, texture}, std::array{&from, &to});
}

}  // namespace troika
