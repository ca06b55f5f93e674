// JPEG, through libjpeg-turbo.
#include <fmt/format.h>

#include <array>
#include <cstdio>
#include <utility>

// jpeglib.h needs <cstdio> before it, and jerror.h needs jpeglib.h.
#include <jpeglib.h>

#include <jerror.h>

#include "io/formats.hpp"
#include "io/jump_guard.hpp"
#include "io/orientation.hpp"

namespace troika::io {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

void on_error(j_common_ptr jpeg) {
  std::array<char, JMSG_LENGTH_MAX> message{};
  jpeg->err->format_message(jpeg, message.data());
  static_cast<JumpGuard*>(jpeg->client_data)->jump(message.data());
}

/// Where data is missing or damaged, libjpeg warns and makes pixels up. Only harmless warnings may pass.
void on_message(j_common_ptr jpeg, int level) {
  const int code = jpeg->err->msg_code;
  const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                        code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !harmless) on_error(jpeg);
}

/// Owns libjpeg's state for one file.
template <typename State>
struct Codec {
  Codec() {
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &guard;
    errors.error_exit = on_error;
    errors.emit_message = on_message;
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&jpeg)); }

  JumpGuard guard;
  jpeg_error_mgr errors{};
  State jpeg{};
};

void check_header(const jpeg_decompress_struct& jpeg, const InputFile& file) {
  if (jpeg.out_color_space != JCS_GRAYSCALE && jpeg.out_color_space != JCS_RGB) {
    file.refuse("it is a JPEG in CMYK or another colour space; convert it to RGB", ErrorCode::unsupported);
  }
  // Huffman coding spends at least a bit on every block.
  const std::uint64_t blocks =
      std::uint64_t{jpeg.comp_info->width_in_blocks} * jpeg.comp_info->height_in_blocks;
  if (jpeg.arith_code == FALSE && blocks / 8 > file.size()) {
    file.refuse(fmt::format("the file is cut short: {} bytes cannot hold a JPEG of {}x{} pixels", file.size(),
                            jpeg.image_width, jpeg.image_height));
  }
}

int orientation_of(const jpeg_decompress_struct& jpeg) {
  for (jpeg_saved_marker_ptr segment = jpeg.marker_list; segment != nullptr; segment = segment->next) {
    if (const int orientation = exif_orientation({segment->data, segment->data_length})) return orientation;
  }
  return 0;
}

/// libjpeg takes rows as mutable even where it only reads them.
JSAMPROW row_of(const HostArray& image, JDIMENSION row) {
  const std::byte& first = image.bytes()[image.bytes().size() / image.shape()[0] * row];
  return reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(&first));
}

}  // namespace

HostArray read_jpeg(InputFile& file) {
  Codec<jpeg_decompress_struct> codec;
  jpeg_decompress_struct& jpeg = codec.jpeg;
  const auto run = [&](const auto& calls) {
    if (codec.guard.run(calls)) return;
    // libjpeg reads ahead, so the end of the stream does not show that the file was cut short.
    file.refuse(codec.errors.msg_code == JWRN_JPEG_EOF ? "the file is cut short"
                                                       : "it is a damaged JPEG: " + codec.guard.message());
  };

  run([&] {
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, file.stream());
    jpeg_save_markers(&jpeg, exif_marker, 0xFFFF);
    jpeg_read_header(&jpeg, TRUE);
  });
  check_header(jpeg, file);
  const int orientation = orientation_of(jpeg);
  HostArray image =
      file.allocate(Type::u8, image_shape(jpeg.image_height, jpeg.image_width, jpeg.num_components));
  run([&] {
    jpeg_start_decompress(&jpeg);
    while (jpeg.output_scanline < jpeg.output_height) {
      JSAMPROW row = row_of(image, jpeg.output_scanline);
      jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
  });
  return upright(std::move(image), orientation);
}

void write_jpeg(AtomicFile& file, const HostArray& image) {
  constexpr int quality = 95;
  Codec<jpeg_compress_struct> codec;
  jpeg_compress_struct& jpeg = codec.jpeg;
  const bool written = codec.guard.run([&] {
    jpeg_create_compress(&jpeg);
    jpeg_stdio_dest(&jpeg, file.stream());
    jpeg.image_height = static_cast<JDIMENSION>(image.shape()[0]);
    jpeg.image_width = static_cast<JDIMENSION>(image.shape()[1]);
    jpeg.input_components = static_cast<int>(channels_of(image.shape()));
    jpeg.in_color_space = jpeg.input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    // Colour at full resolution: halving it would blur what a filter has just computed.
    jpeg.comp_info->h_samp_factor = 1;
    jpeg.comp_info->v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height) {
      JSAMPROW row = row_of(image, jpeg.next_scanline);
      jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
  });
  if (!written) file.fail(codec.guard.message());
}

}  // namespace troika::io
