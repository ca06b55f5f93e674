#include "io/orientation.hpp"

#include <libexif/exif-data.h>

#include <utility>
#include <vector>

namespace troika::io {

int exif_orientation(std::span<const unsigned char> segment) {
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif{
      exif_data_new_from_data(segment.data(), static_cast<unsigned>(segment.size())), exif_data_unref};
  if (!exif) return 0;
  // Directory 0 describes the image. The thumbnail's has an orientation of its own.
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 0;
  const int orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  return orientation <= 8 ? orientation : 0;
}

HostArray upright(HostArray image, int orientation) {
  if (orientation <= 1) return image;
  const Strides stored = Strides::row_major(image.shape());
  std::vector<std::int64_t> extents{image.shape().begin(), image.shape().end()};
  std::vector<std::int64_t> strides{stored.begin(), stored.end()};
  std::int64_t offset = 0;
  const auto flip = [&](int axis) {
    offset += (extents[axis] - 1) * strides[axis];
    strides[axis] = -strides[axis];
  };
  // 1 to 4 are: as stored, mirrored, half a turn, upside down. 5 to 8 are the same four of the transpose.
  if (orientation > 4) {
    std::swap(extents[0], extents[1]);
    std::swap(strides[0], strides[1]);
    orientation -= 4;
  }
  if (orientation == 2 || orientation == 3) flip(1);
  if (orientation == 3 || orientation == 4) flip(0);
  return packed(image, Shape{extents}, Strides{strides}, offset);
}

}  // namespace troika::io
