#pragma once

#include <array>

#include "troika/export.hpp"

namespace troika {

/// What a CPU kernel takes for a Texture. It is valid during the kernel's call.
class TROIKA_API Sampler {
 public:
  /// The channels at a point; those that the texture lacks are unspecified. A layer's index is the coordinate
  /// after the texture's last, and is rounded to the nearest layer.
  [[nodiscard]] std::array<float, 4> operator()(float x, float y = 0, float z = 0) const noexcept;

 private:
  Sampler() = default;

  const void* texture_ = nullptr;
};

}  // namespace troika
