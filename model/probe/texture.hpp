// A buffer seen through a GPU's texture units, as a row of texels. The runtime has no textures, so these go
// to the drivers. The buffer must outlive the texture, and the texture all work that reads it.
#pragma once

#include <cstdint>
#include <memory>

#include "troika/buffer.hpp"

namespace troika::probing {

constexpr std::size_t texel_words = 4;

/// A texture object, which a kernel takes by value.
[[nodiscard]] std::shared_ptr<const std::uint64_t> cuda_texture(const Buffer& buffer);

[[nodiscard]] bool has_images(const Device& opencl);
/// An image1d_buffer_t, in a Buffer that can be a kernel's argument and nothing else.
[[nodiscard]] Buffer opencl_image(const Buffer& buffer);

}  // namespace troika::probing
