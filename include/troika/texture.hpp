#pragma once

#include <cstddef>

#include "troika/device.hpp"
#include "troika/export.hpp"
#include "troika/handle.hpp"
#include "troika/shape.hpp"
#include "troika/type.hpp"

namespace troika {

namespace detail {
struct TextureState;
}  // namespace detail

enum class Sampling {
  nearest,  ///< The texel that holds the point.
  linear,   ///< Interpolated between the centres around it. A GPU's weights are multiples of about 1/256.
};

/// What lies beyond the edges.
enum class Addressing {
  clamp,  ///< The nearest texel.
  wrap,   ///< The texture again. It needs normalized_coordinates, as the hardware does.
};

struct TextureOptions {
  Sampling sampling = Sampling::nearest;
  Addressing addressing = Addressing::clamp;
  /// Whether an axis runs from 0 to 1, rather than to its extent with texel i's centre at i + 0.5.
  bool normalized_coordinates = false;
  /// Whether the first axis counts layers of one or two dimensions, which are never blended.
  bool layered = false;
  /// Whether the last axis holds each texel's one to four channels.
  bool has_channels = false;
};

/// An array that kernels sample but cannot write: a cheap shared handle. Fill it with troika::copy.
///
/// As an argument of a launch it is a `cudaTextureObject_t` in CUDA, an image and the `sampler_t` after it in
/// OpenCL, and a Sampler on the CPU. Coordinates run from the last axis to the first. Every sample is f32,
/// and integers are scaled to [0, 1].
///
/// Its memory is the driver's, outside the device's pool. The last handle waits for the work that uses it.
class TROIKA_API Texture {
 public:
  /// Uninitialised. Needs DeviceInfo::has_textures. `type` is u8, u16, f16 or f32, and `shape` has one to
  /// three axes beside those of layers and channels.
  Texture(const Device& device, Type type, const Shape& shape, const TextureOptions& options = {});

  [[nodiscard]] Device device() const;
  [[nodiscard]] Type type() const noexcept;
  [[nodiscard]] const Shape& shape() const noexcept;
  [[nodiscard]] const TextureOptions& options() const noexcept;
  /// The channels that a texel has room for: 4 where it has 3, or where the device has no smaller format.
  [[nodiscard]] int stored_channels() const noexcept;
  /// Of all texels, with their stored channels.
  [[nodiscard]] std::size_t size_bytes() const noexcept;

  bool operator==(const Texture&) const noexcept = default;

 private:
  friend struct detail::Access;

  detail::Handle<const detail::TextureState> state_;
};

}  // namespace troika
