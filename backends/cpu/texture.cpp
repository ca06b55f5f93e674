// Textures in software. Texels lie in row-major order, and weights have all of an f32's bits.
#include <algorithm>
#include <bit>
#include <cmath>

#include "backends/cpu/device.hpp"
#include "backends/host_memory.hpp"
#include "troika/sampler.hpp"

namespace troika {
namespace backend::cpu {
namespace {

/// An f32 coordinate cannot tell more texels apart.
constexpr std::int64_t max_extent = 1 << 24;

using Texel = std::array<float, 4>;

struct Half {
  std::uint16_t bits;
};

float decoded(std::uint8_t value) { return static_cast<float>(value) / UINT8_MAX; }
float decoded(std::uint16_t value) { return static_cast<float>(value) / UINT16_MAX; }
float decoded(float value) { return value; }
float decoded(Half value) {
  const std::uint32_t shifted = (value.bits & 0x7FFFU) << 13;
  const float magnitude = (value.bits & 0x7C00) == 0x7C00 ? std::bit_cast<float>(shifted | 0x7F800000U)
                                                          : std::bit_cast<float>(shifted) * 0x1p112F;
  return (value.bits & 0x8000) != 0 ? -magnitude : magnitude;
}

/// The two texels that a coordinate lies between, and the weight of the second.
struct Span {
  std::int64_t first = 0;
  std::int64_t second = 0;
  float weight = 0;
};

/// Takes NaN to `low`.
float clamped(float value, float low, float high) { return value > low ? std::min(value, high) : low; }

Span span_at(float coordinate, std::int64_t extent, const TextureOptions& options) {
  const bool wraps = options.addressing == Addressing::wrap;
  const auto size = static_cast<float>(extent);
  if (wraps) coordinate -= std::floor(coordinate);
  if (options.normalized_coordinates) coordinate *= size;
  coordinate = clamped(coordinate, 0, size);
  const std::int64_t last = extent - 1;
  if (options.sampling == Sampling::nearest) return {std::min(static_cast<std::int64_t>(coordinate), last)};
  const auto second = static_cast<std::int64_t>(coordinate + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
  const float weight = std::max(coordinate - static_cast<float>(second) + 0.5F, 0.0F);
  return {second > 0 ? second - 1 : wraps ? last : 0, second <= last ? second : wraps ? 0 : last, weight};
}

/// Blends along the first `axes` axes, from the texel at `index` along the others. A texel of weight 0 is not
/// read, so a NaN does not spread to its neighbours' centres.
template <typename T, int axes>
Texel blend(const CpuTexture& texture, const std::array<Span, 3>& spans, std::int64_t index) {
  const TextureLayout& layout = texture.layout;
  if constexpr (axes == 0) {
    const T* channels = reinterpret_cast<const T*>(texture.texels.get()) + index * layout.channels;
    if (layout.channels == 1) return {decoded(channels[0]), 0, 0, 0};
    if (layout.channels == 2) return {decoded(channels[0]), decoded(channels[1]), 0, 0};
    return {decoded(channels[0]), decoded(channels[1]), decoded(channels[2]), decoded(channels[3])};
  } else {
    const Span& span = spans[axes - 1];
    index *= std::array{layout.extent.x, layout.extent.y, layout.extent.z}[axes - 1];
    Texel texel = blend<T, axes - 1>(texture, spans, index + span.first);
    if (span.weight == 0) return texel;
    const Texel second = blend<T, axes - 1>(texture, spans, index + span.second);
    for (std::size_t c = 0; c < texel.size(); ++c)
      texel[c] = (1 - span.weight) * texel[c] + span.weight * second[c];
    return texel;
  }
}

Texel sample(const CpuTexture& texture, const std::array<float, 3>& point) {
  const TextureLayout& layout = texture.layout;
  const std::array extents{layout.extent.x, layout.extent.y, layout.extent.z};
  std::array<Span, 3> spans{};
  for (int axis = 0; axis < layout.dimensions; ++axis)
    spans[axis] = span_at(point[axis], extents[axis], layout.options);
  if (const int axis = layout.dimensions; layout.options.layered) {
    spans[axis].first = std::lrint(clamped(point[axis], 0, static_cast<float>(extents[axis] - 1)));
  }
  switch (layout.type) {
    case Type::u8: return blend<std::uint8_t, 3>(texture, spans, 0);
    case Type::u16: return blend<std::uint16_t, 3>(texture, spans, 0);
    case Type::f16: return blend<Half, 3>(texture, spans, 0);
    default: return blend<float, 3>(texture, spans, 0);
  }
}

}  // namespace

Dim3 CpuDevice::max_texture_extent(const TextureLayout& /*layout*/) const {
  return {max_extent, max_extent, max_extent};
}

std::unique_ptr<Texture> CpuDevice::make_texture(const TextureLayout& layout) {
  auto texture = std::make_unique<CpuTexture>();
  texture->layout = layout;
  texture->texels = allocate_host_memory(layout.bytes());
  texture->handle = texture.get();
  return texture;
}

}  // namespace backend::cpu

std::array<float, 4> Sampler::operator()(float x, float y, float z) const noexcept {
  return backend::cpu::sample(*static_cast<const backend::cpu::CpuTexture*>(texture_), {x, y, z});
}

}  // namespace troika
