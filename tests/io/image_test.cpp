#include <zlib.h>

#include <array>

#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using Bytes = std::vector<std::uint8_t>;

std::string text(const Bytes& bytes) { return bytes_of(bytes); }

std::string big_endian(std::uint64_t value, int bytes = 4) {
  std::string digits;
  for (int i = bytes - 1; i >= 0; --i) digits += static_cast<char>(value >> (8 * i));
  return digits;
}

std::string chunk(const std::string& name, const std::string& data) {
  const std::string body = name + data;
  return big_endian(data.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

enum Colour : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4 };

/// A PNG whose data is one row.
std::string png_file(const Shape& size, std::uint8_t depth, Colour colour, Bytes row,
                     const std::string& chunks = "") {
  row.insert(row.begin(), 0);  // No filter.
  uLongf length = compressBound(row.size());
  Bytes deflated(length);
  compress(deflated.data(), &length, row.data(), row.size());
  deflated.resize(length);
  return "\x89PNG\r\n\x1A\n" +
         chunk("IHDR", big_endian(size[1]) + big_endian(size[0]) + text({depth, colour, 0, 0, 0})) + chunks +
         chunk("IDAT", text(deflated)) + chunk("IEND", "");
}

std::string encoded(const std::string& name, const io::HostArray& image) {
  const Folder folder;
  io::write_file(folder.path(name), image);
  return folder.get(name);
}

TEST(Png, StretchesFewBitsToEight) {
  EXPECT_TRUE(
      same(read_bytes(png_file({1, 3}, 1, grey, {0b10100000})), array_of({1, 3}, Bytes{255, 0, 255})));
  EXPECT_TRUE(
      same(read_bytes(png_file({1, 4}, 2, grey, {0b00011011})), array_of({1, 4}, Bytes{0, 85, 170, 255})));
}

TEST(Png, KeepsSixteenBitsAndGreyWithAlphaAndAppliesNoGamma) {
  const std::string file =
      png_file({1, 1}, 16, grey_alpha, {0x12, 0x34, 0xAB, 0xCD}, chunk("gAMA", big_endian(35000)));
  EXPECT_TRUE(same(read_bytes(file), array_of<std::uint16_t>({1, 1, 2}, {0x1234, 0xABCD})));
}

TEST(Png, ExpandsPalettesAndTransparency) {
  const std::string colours = chunk("PLTE", text({1, 2, 3, 4, 5, 6}));
  EXPECT_TRUE(same(read_bytes(png_file({1, 2}, 4, palette, {0x10}, colours)),
                   array_of({1, 2, 3}, Bytes{4, 5, 6, 1, 2, 3})));
  EXPECT_TRUE(same(read_bytes(png_file({1, 2}, 4, palette, {0x10}, colours + chunk("tRNS", text({9})))),
                   array_of({1, 2, 4}, Bytes{4, 5, 6, 255, 1, 2, 3, 9})));
  EXPECT_TRUE(same(read_bytes(png_file({1, 2}, 8, grey, {7, 8}, chunk("tRNS", text({0, 7})))),
                   array_of({1, 2, 2}, Bytes{7, 0, 8, 255})));
}

TEST(Png, ReadsBackEveryDepthAndChannelCount) {
  for (const Type type : {Type::u8, Type::u16}) {
    for (const Shape& shape : {Shape{1, 1}, Shape{5, 7}, Shape{5, 7, 2}, Shape{7, 5, 3}, Shape{3, 9, 4}}) {
      const io::HostArray image = random_array(type, shape);
      EXPECT_TRUE(same(read_bytes(encoded("a.PNG", image)), image));
    }
  }
}

TEST(Png, TakesAWideImageThatCompressesAsWellAsAnyCan) {
  const Bytes black(3'000'000);
  EXPECT_TRUE(
      same(read_bytes(png_file({1, black.size()}, 8, grey, black)), array_of({1, black.size()}, black)));
}

TEST(Png, RefusesDamage) {
  std::string file = png_file({1, 1}, 8, rgb, {1, 2, 3});
  for (std::size_t length = 4; length < file.size(); ++length) {
    EXPECT_TRUE(refuses("cut short", [&] { return read_bytes(file.substr(0, length)); })) << length;
  }
  file[file.find("IDAT") + 7] ^= 1;
  EXPECT_TRUE(refuses("damaged PNG", [&] { return read_bytes(file); }));
  EXPECT_TRUE(refuses("damaged PNG", [] { return read_bytes(png_file({2, 1}, 8, grey, {1})); }));
  EXPECT_TRUE(refuses("cannot hold", [] { return read_bytes(png_file({1 << 28, 1 << 28}, 16, rgb, {1})); }));
}

TEST(Jpeg, ReadsBackNearlyWhatWasWritten) {
  for (const Shape& shape : {Shape{1, 1}, Shape{19, 30}, Shape{19, 30, 3}}) {
    const std::int64_t channels = io::channels_of(shape);
    Bytes ramp(shape.size());
    for (std::int64_t i = 0; i < shape.size(); ++i) {
      const std::int64_t pixel = i / channels;
      ramp[i] = static_cast<std::uint8_t>(pixel / shape[1] * 4 + pixel % shape[1] * 2 + i % channels * 50);
    }
    const io::HostArray image = read_bytes(encoded("a.Jpeg", array_of(shape, ramp)));
    ASSERT_EQ(image.shape(), shape);
    for (std::size_t i = 0; i < ramp.size(); ++i)
      ASSERT_NEAR(image.values<std::uint8_t>()[i], ramp[i], 3) << i;
  }
}

TEST(Jpeg, IsTurnedByEachExifOrientation) {
  const std::string plain = encoded("a.jpg", random_array(Type::u8, {2, 3, 3}));
  const std::string stored = bytes_of(read_bytes(plain));
  // Which stored pixel of 012/345 is shown where.
  const std::array shown{"012345", "210543", "543210", "345012", "031425", "304152", "524130", "251403"};
  for (std::uint8_t orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = "Exif" + text({0, 0, 'M', 'M', 0, 42, 0, 0, 0, 8, 0, 1}) +
                             text({0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, orientation, 0, 0, 0, 0, 0, 0});
    const std::string segments =
        "\xFF\xE1" + big_endian(5, 2) + "XMP\xFF\xE1" + big_endian(exif.size() + 2, 2) + exif;
    const io::HostArray image = read_bytes(std::string{plain}.insert(2, segments));
    std::string expected;
    for (const char pixel : std::string_view{shown[orientation - 1]})
      expected += stored.substr((pixel - '0') * 3, 3);
    EXPECT_EQ(image.shape(), orientation <= 4 ? Shape(2, 3, 3) : Shape(3, 2, 3));
    EXPECT_EQ(bytes_of(image), expected) << int{orientation};
  }
}

TEST(Jpeg, RefusesDamage) {
  std::string file = encoded("a.jpg", random_array(Type::u8, {32, 32, 3}));
  for (std::size_t length = 3; length < file.size(); length += 37) {
    EXPECT_TRUE(refuses("cut short", [&] { return read_bytes(file.substr(0, length)); })) << length;
  }
  EXPECT_TRUE(
      refuses("damaged JPEG", [&] { return read_bytes(file.substr(0, file.size() / 2) + "\xFF\xD9"); }));
  file.replace(file.find("\xFF\xC0") + 5, 4, big_endian(65000, 2) + big_endian(65000, 2));
  EXPECT_TRUE(refuses("cannot hold", [&] { return read_bytes(file); }));
}

}  // namespace
}  // namespace troika::test
