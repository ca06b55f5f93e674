// PNG, through libpng. Samples are taken as stored: gamma and colour profiles are not applied.
#include <fmt/format.h>
#include <png.h>

#include <array>
#include <bit>
#include <new>

#include "io/formats.hpp"
#include "io/jump_guard.hpp"

namespace troika::io {
namespace {

enum class Direction { read, write };

/// Owns libpng's state for one file.
template <Direction direction>
struct Codec {
  Codec() {
    const auto create = direction == Direction::read ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, &guard, on_error, [](png_structp, png_const_charp) {});
    if (png == nullptr) throw std::bad_alloc{};
    info = png_create_info_struct(png);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  ~Codec() {
    if constexpr (direction == Direction::read) {
      png_destroy_read_struct(&png, &info, nullptr);
    } else {
      png_destroy_write_struct(&png, &info);
    }
  }

  static void on_error(png_structp failed, png_const_charp message) {
    static_cast<JumpGuard*>(png_get_error_ptr(failed))->jump(message);
  }

  JumpGuard guard;
  png_structp png = nullptr;
  png_infop info = nullptr;
};

/// The format's 16-bit samples are big-endian.
void use_native_byte_order(png_structp png) {
  if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
}

}  // namespace

HostArray read_png(InputFile& file) {
  Codec<Direction::read> codec;
  png_structp png = codec.png;
  png_infop info = codec.info;
  const auto run = [&](const auto& calls) {
    if (!codec.guard.run(calls)) file.fail("it is a damaged PNG: " + codec.guard.message());
  };

  run([&] {
    png_init_io(png, file.stream());
    png_read_info(png, info);
  });
  const png_uint_32 rows = png_get_image_height(png, info);
  const png_uint_32 columns = png_get_image_width(png, info);
  constexpr std::uint64_t best_deflate_ratio = 1032;
  if (png_get_rowbytes(png, info) > file.size() * best_deflate_ratio / rows) {
    file.refuse(fmt::format("the file is cut short: {} bytes cannot hold a PNG of {}x{} pixels", file.size(),
                            columns, rows));
  }

  int passes = 0;
  run([&] {
    png_set_expand(png);  // A palette to RGB, fewer than 8 bits to 8, and tRNS to alpha.
    use_native_byte_order(png);
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  HostArray image = file.allocate(png_get_bit_depth(png, info) == 16 ? Type::u16 : Type::u8,
                                  image_shape(rows, columns, png_get_channels(png, info)));
  run([&] {
    auto* pixels = reinterpret_cast<png_bytep>(image.bytes().data());
    const std::size_t row_bytes = image.bytes().size() / rows;
    for (int pass = 0; pass < passes; ++pass) {
      for (png_uint_32 row = 0; row < rows; ++row) png_read_row(png, pixels + row * row_bytes, nullptr);
    }
    png_read_end(png, nullptr);
  });
  return image;
}

void write_png(AtomicFile& file, const HostArray& image) {
  constexpr std::array colour_types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                                    PNG_COLOR_TYPE_RGB_ALPHA};
  // Compressing takes far longer than any kernel, and zlib's higher levels gain little on photographs.
  constexpr int compression_level = 3;
  const auto rows = static_cast<png_uint_32>(image.shape()[0]);
  const auto columns = static_cast<png_uint_32>(image.shape()[1]);
  const auto* pixels = reinterpret_cast<png_const_bytep>(image.bytes().data());
  const std::size_t row_bytes = image.bytes().size() / rows;

  Codec<Direction::write> codec;
  png_structp png = codec.png;
  const bool written = codec.guard.run([&] {
    png_init_io(png, file.stream());
    png_set_compression_level(png, compression_level);
    png_set_IHDR(png, codec.info, columns, rows, image.type() == Type::u16 ? 16 : 8,
                 colour_types.at(channels_of(image.shape()) - 1), PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, codec.info);
    use_native_byte_order(png);
    for (png_uint_32 row = 0; row < rows; ++row) png_write_row(png, pixels + row * row_bytes);
    png_write_end(png, nullptr);
  });
  if (!written) file.fail(codec.guard.message());
}

}  // namespace troika::io
