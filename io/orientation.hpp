// A camera stores the pixels as its sensor saw them, and notes in EXIF data which way was up.
#pragma once

#include <span>

#include "io/host_array.hpp"

namespace troika::io {

/// The orientation, 1 to 8, in the contents of a JPEG APP1 segment; 0 if it gives none.
[[nodiscard]] int exif_orientation(std::span<const unsigned char> segment);

/// The stored image turned and mirrored as a viewer shows it.
[[nodiscard]] HostArray upright(HostArray image, int orientation);

}  // namespace troika::io
