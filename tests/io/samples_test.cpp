// The public sample files, against what other decoders make of them: NumPy for .npy, SciPy for WAV (but
// Python's audioop for mu-law), Pillow for the photographs, and for PngSuite, whose 16-bit colour Pillow
// narrows, a decoder written from the PNG standard.
#include <zlib.h>

#include <array>

#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

struct Sample {
  const char* name;
  Type type;
  Shape shape;
  std::uint32_t crc;  ///< Of the row-major, little-endian elements.
};

std::vector<Sample> samples() {
  return {
      {"npy/matlab_chelsea_uint8.npy", Type::u8, {300, 451, 3}, 0x0f829d59},
      {"npy/matlab_sine_float32.npy", Type::f32, {10000, 1}, 0x35e8aacf},
      {"npy/ndarray_bool_standard.npy", Type::u8, {2, 3, 4}, 0x7db7c636},
      {"npy/ndarray_c64_little_endian_standard.npy", Type::c64, {2, 3, 4}, 0x93dd256a},
      {"npy/ndarray_f64_big_endian_fortran.npy", Type::f64, {2, 3, 4}, 0x5941b5ab},
      {"npy/ndarray_f64_big_endian_standard.npy", Type::f64, {2, 3, 4}, 0x5941b5ab},
      {"npy/ndarray_f64_little_endian_fortran.npy", Type::f64, {2, 3, 4}, 0x5941b5ab},
      {"npy/ndarray_f64_little_endian_standard.npy", Type::f64, {2, 3, 4}, 0x5941b5ab},
      {"npy/npyio_float32_2x3_corder.npy", Type::f32, {2, 3}, 0x91e79017},
      {"npy/npyio_float32_2x3_forder.npy", Type::f32, {2, 3}, 0x588478c3},
      {"npy/npyio_float64_2x3x4_corder.npy", Type::f64, {2, 3, 4}, 0x5941b5ab},
      {"npy/npyio_float64_scalar_corder.npy", Type::f64, {}, 0x9ef025b9},
      {"npy/npyio_int16_2x3_forder.npy", Type::i16, {2, 3}, 0x5ff490a6},
      {"npy/npyio_int32_6x1_corder.npy", Type::i32, {6, 1}, 0x850cf83d},
      {"npy/npyio_int64_2x3_forder.npy", Type::i64, {2, 3}, 0xe6f754c1},
      {"npy/npyio_int8_2x3_corder.npy", Type::i8, {2, 3}, 0x30ebcf4a},
      {"npy/npyio_nans_inf.npy", Type::f64, {4}, 0xe54b683f},
      {"npy/npyio_uint16_2x3_corder.npy", Type::u16, {2, 3}, 0xa2b3bb90},
      {"npy/npyio_uint32_2x3_corder.npy", Type::u32, {2, 3}, 0x850cf83d},
      {"npy/npyio_uint64_1x1_corder.npy", Type::u64, {1, 1}, 0x0d94a1f7},
      {"npy/scipy_rel_breitwigner.npy", Type::f64, {1203, 4}, 0x73c5f535},
      {"photos/astronaut.png", Type::u8, {512, 512, 3}, 0xfdcaa55f},
      {"photos/camera.png", Type::u8, {512, 512}, 0x59c2562e},
      {"photos/coffee.png", Type::u8, {400, 600, 3}, 0xacf41373},
      {"png/basi0g01.png", Type::u8, {32, 32}, 0x7238c005},
      {"png/basi0g04.png", Type::u8, {32, 32}, 0x03735de8},
      {"png/basi0g16.png", Type::u16, {32, 32}, 0x2ab15133},
      {"png/basi2c08.png", Type::u8, {32, 32, 3}, 0x7855b9bf},
      {"png/basi2c16.png", Type::u16, {32, 32, 3}, 0x8ec6de79},
      {"png/basi3p08.png", Type::u8, {32, 32, 3}, 0xff6e2940},
      {"png/basi6a08.png", Type::u8, {32, 32, 4}, 0xa74df32c},
      {"png/basi6a16.png", Type::u16, {32, 32, 4}, 0x087be531},
      {"png/basn0g01.png", Type::u8, {32, 32}, 0x7238c005},
      {"png/basn0g02.png", Type::u8, {32, 32}, 0x74c9bbb5},
      {"png/basn0g04.png", Type::u8, {32, 32}, 0x03735de8},
      {"png/basn0g08.png", Type::u8, {32, 32}, 0x784b4a4e},
      {"png/basn0g16.png", Type::u16, {32, 32}, 0x2ab15133},
      {"png/basn2c08.png", Type::u8, {32, 32, 3}, 0x7855b9bf},
      {"png/basn2c16.png", Type::u16, {32, 32, 3}, 0x8ec6de79},
      {"png/basn3p01.png", Type::u8, {32, 32, 3}, 0x31ec284b},
      {"png/basn3p02.png", Type::u8, {32, 32, 3}, 0x279a463a},
      {"png/basn3p04.png", Type::u8, {32, 32, 3}, 0x3a9e038e},
      {"png/basn3p08.png", Type::u8, {32, 32, 3}, 0xff6e2940},
      {"png/basn4a08.png", Type::u8, {32, 32, 2}, 0xb076606c},
      {"png/basn4a16.png", Type::u16, {32, 32, 2}, 0x4e1ed0bb},
      {"png/basn6a08.png", Type::u8, {32, 32, 4}, 0xa74df32c},
      {"png/basn6a16.png", Type::u16, {32, 32, 4}, 0x087be531},
      {"png/cs3n2c16.png", Type::u16, {32, 32, 3}, 0x7919bec4},
      {"png/exif2c08.png", Type::u8, {32, 32, 3}, 0x1a5022ef},
      {"png/f04n2c08.png", Type::u8, {32, 32, 3}, 0x77056a6f},
      {"png/f99n0g04.png", Type::u8, {32, 32}, 0x3cffc235},
      {"png/g03n2c08.png", Type::u8, {32, 32, 3}, 0x3633021f},
      {"png/oi9n2c16.png", Type::u16, {32, 32, 3}, 0x8ec6de79},
      {"png/s01i3p01.png", Type::u8, {1, 1, 3}, 0xd243369f},
      {"png/s01n3p01.png", Type::u8, {1, 1, 3}, 0xd243369f},
      {"png/s03i3p01.png", Type::u8, {3, 3, 3}, 0x6916380e},
      {"png/s33i3p04.png", Type::u8, {33, 33, 3}, 0xd2f4ae68},
      {"png/s39n3p04.png", Type::u8, {39, 39, 3}, 0xc06d7da1},
      {"png/tbbn0g04.png", Type::u8, {32, 32, 2}, 0x8d94cbac},
      {"png/tbrn2c08.png", Type::u8, {32, 32, 4}, 0x0370ef89},
      {"png/tbwn0g16.png", Type::u16, {32, 32, 2}, 0xb7d2f557},
      {"png/tm3n3p02.png", Type::u8, {32, 32, 4}, 0xe7daa7f5},
      {"png/tp1n3p08.png", Type::u8, {32, 32, 4}, 0x9d56cd67},
      {"png/z00n2c08.png", Type::u8, {32, 32, 3}, 0xf8f7d651},
      {"wav/7_jackson_32.wav", Type::f32, {4301, 1}, 0xbf8e2767},
      {"wav/test-1234Hz-le-1ch-10S-20bit-extra.wav", Type::f32, {10, 1}, 0x83b685f4},
      {"wav/test-44100Hz-2ch-32bit-float-be.wav", Type::f32, {441, 2}, 0x522be5d2},
      {"wav/test-44100Hz-2ch-32bit-float-le.wav", Type::f32, {441, 2}, 0x9a1b0c89},
      {"wav/test-44100Hz-be-1ch-4bytes.wav", Type::f64, {4410, 1}, 0x8dea9ddc},
      {"wav/test-44100Hz-le-1ch-4bytes-rf64.wav", Type::f64, {4410, 1}, 0x8dea9ddc},
      {"wav/test-44100Hz-le-1ch-4bytes.wav", Type::f64, {4410, 1}, 0x8dea9ddc},
      {"wav/test-48000Hz-2ch-64bit-float-le-wavex.wav", Type::f64, {480, 2}, 0x4ad3c55a},
      {"wav/test-8000Hz-le-1ch-1byte-ulaw.wav", Type::f32, {9, 1}, 0xd665d109},
      {"wav/test-8000Hz-le-2ch-1byteu.wav", Type::f32, {800, 2}, 0xcc3d7de3},
      {"wav/test-8000Hz-le-3ch-5S-24bit.wav", Type::f32, {5, 3}, 0xb60b4060},
      {"wav/test-8000Hz-le-3ch-5S-64bit.wav", Type::f64, {5, 3}, 0x52f7f944},
      {"wav/test-8000Hz-le-4ch-9S-12bit.wav", Type::f32, {9, 4}, 0xb7e006cd},
      {"wav/test-8000Hz-le-5ch-9S-5bit.wav", Type::f32, {9, 5}, 0x83f38911},
  };
}

TEST(Samples, LosslessOnesReadExactly) {
  TROIKA_SKIP_WITHOUT_DATA();
  for (const Sample& sample : samples()) {
    SCOPED_TRACE(sample.name);
    const io::HostArray array = io::read_file(data_folder() + sample.name).array;
    EXPECT_EQ(array.type(), sample.type);
    EXPECT_EQ(to_string(array.shape()), to_string(sample.shape));
    EXPECT_EQ(crc32_z(0, reinterpret_cast<const Bytef*>(array.bytes().data()), array.bytes().size()),
              sample.crc);
  }
}

TEST(Samples, JpegsAreUpright) {
  TROIKA_SKIP_WITHOUT_DATA();
  // Decoders may differ in the last bit, so this compares the mean colour of the top left corner.
  const auto check = [](const std::string& name, const Shape& shape, const std::array<double, 3>& corner) {
    constexpr int side = 100;
    const io::HostArray image = io::read_file(data_folder() + name).array;
    ASSERT_EQ(image.shape(), shape) << name;
    for (int channel = 0; channel < 3; ++channel) {
      double sum = 0;
      for (int i = 0; i < side * side; ++i)
        sum += image.values<std::uint8_t>()[(i / side * shape[1] + i % side) * 3 + channel];
      EXPECT_NEAR(sum / (side * side), corner[channel], 0.1) << name;
    }
  };
  check("photos/Landscape_6.jpg", {1200, 1800, 3}, {131.39, 172.66, 226.39});
  check("photos/rocket.jpg", {427, 640, 3}, {25.77, 37.69, 61.85});
}

TEST(Samples, TheRecordArrayIsRefused) {
  TROIKA_SKIP_WITHOUT_DATA();
  EXPECT_TRUE(throws(ErrorCode::unsupported, "record array",
                     [] { return io::read_file(data_folder() + "npy/npyz_structured.npy"); }));
}

}  // namespace
}  // namespace troika::test
