#include <algorithm>

#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using namespace std::string_literals;

const std::string four_samples = bytes_of<std::int16_t>({0, 16384, -32768, 8192});

testing::AssertionResult gives_the_four(const std::string& file) {
  return same(read_bytes(file), array_of<float>({4, 1}, {0, 0.5, -1, 0.25}));
}

TEST(Wav, IsFramesOfChannelsWithItsRate) {
  const io::Contents contents =
      io::read_file(Folder{}.put("a", wav_file({.channels = 2, .rate = 44100}, four_samples)));
  EXPECT_EQ(contents.format, io::Format::wav);
  EXPECT_EQ(contents.sample_rate, 44100);
  EXPECT_TRUE(same(contents.array, array_of<float>({2, 2}, {0, 0.5, -1, 0.25})));
  EXPECT_EQ(read_bytes(wav_file({}, "")).shape(), Shape(0, 1));
}

TEST(Wav, KeepsEveryBitOfIntegersInEitherByteOrder) {
  for (const bool is_big_endian : {false, true}) {
    for (int bits = 8; bits <= 64; bits += 8) {
      // The least, the greatest, and one step above zero. Only 8 bits are unsigned.
      const std::uint64_t top = 1ULL << (bits - 1);
      std::string data;
      for (const std::uint64_t value : {top, top - 1, std::uint64_t{1}}) {
        std::string sample = bytes_of<std::uint64_t>({bits == 8 ? value ^ top : value}).substr(0, bits / 8);
        if (is_big_endian) std::ranges::reverse(sample);
        data += sample;
      }
      const double step = 1 / static_cast<double>(top);
      const std::vector<double> exact{-1, 1 - std::max(step, 0x1p-53), step};
      EXPECT_TRUE(same(read_bytes(wav_file({.bits = bits, .is_big_endian = is_big_endian}, data)),
                       bits > 24 ? array_of({3, 1}, exact)
                                 : array_of({3, 1}, std::vector<float>(exact.begin(), exact.end()))))
          << bits;
    }
  }
}

TEST(Wav, KeepsFloatsAsTheyAreAndExpandsCompandedBytes) {
  const std::vector<float> floats{0.1F, -3};
  const std::vector<double> doubles{0.1, 1e300};
  EXPECT_TRUE(same(read_bytes(wav_file({.tag = 3, .bits = 32}, bytes_of(floats))), array_of({2, 1}, floats)));
  EXPECT_TRUE(
      same(read_bytes(wav_file({.tag = 3, .bits = 64}, bytes_of(doubles))), array_of({2, 1}, doubles)));
  EXPECT_TRUE(same(read_bytes(wav_file({.tag = 6, .bits = 8}, "\xD5\x2A")),
                   array_of<float>({2, 1}, {8 / 32768.0F, -32256 / 32768.0F})));
  EXPECT_TRUE(same(read_bytes(wav_file({.tag = 7, .bits = 8}, "\xFF\x80")),
                   array_of<float>({2, 1}, {0, 32124 / 32768.0F})));
}

TEST(Wav, DecodesAdpcm) {
  // One block of 8 bytes and 9 samples. It starts at 16384, and at the smallest step a nibble of 1 adds 1.
  const std::string file =
      "RIFF\x30\0\0\0WAVEfmt \x14\0\0\0\x11\0\1\0\x40\x1F\0\0\xC7\x1B\0\0\x08\0\4\0\2\0\x09\0"
      "data\x08\0\0\0\0\x40\0\0\x11\x11\x11\x11"s;
  std::vector<float> expected(9);
  for (int i = 0; i < 9; ++i) expected[i] = static_cast<float>(16384 + i) / 32768;
  EXPECT_TRUE(same(read_bytes(file), array_of({9, 1}, expected)));
}

TEST(Wav, FromAPipeHasTheSamplesThatArePresent) {
  for (const std::uint32_t stated : {0xFFFFFFFFU, 0x7FFFFFFFU, 0x80000000U, 0x7FFFF000U}) {
    EXPECT_TRUE(gives_the_four(wav_file({}, four_samples, stated))) << stated;
  }
}

TEST(Wav, MayHaveOtherChunksTagsAndPadding) {
  const std::string file = wav_file({}, four_samples);
  EXPECT_TRUE(gives_the_four(std::string{file}.insert(12, "JUNK\3\0\0\0abc\0"s)));
  for (const std::string& rest :
       {"LIST\4\0\0\0INFO"s, "TAG" + std::string(125, 'a'), std::string(460, '\0')}) {
    EXPECT_TRUE(gives_the_four(file + rest));
  }
}

TEST(Wav, RefusesEveryTruncation) {
  const std::string file = wav_file({}, four_samples);
  for (std::size_t length = 12; length < file.size(); ++length) {
    EXPECT_TRUE(refuses("cut short", [&] { return read_bytes(file.substr(0, length)); })) << length;
  }
}

TEST(Wav, RefusesAHeaderThatLies) {
  const auto is_refused = [](std::string_view words, const std::string& file) {
    return refuses(words, [&] { return read_bytes(file); });
  };
  EXPECT_TRUE(is_refused("promises 3000000000 bytes", wav_file({}, four_samples, 3000000000)));
  EXPECT_TRUE(is_refused("counts 0 bytes of samples, but 8 follow", wav_file({}, four_samples, 0)));
  EXPECT_TRUE(is_refused("counts 4 bytes of samples, but 8 follow", wav_file({}, four_samples, 4)));
  EXPECT_TRUE(is_refused("is 0", wav_file({.channels = 0}, four_samples)));
  EXPECT_TRUE(is_refused("is 0", wav_file({.rate = 0}, four_samples)));
  EXPECT_TRUE(is_refused("frames of 4 bytes", wav_file({}, four_samples).replace(32, 1, "\4")));
  EXPECT_TRUE(is_refused("no whole format chunk", wav_file({}, four_samples).replace(12, 4, "JUNK")));
  EXPECT_TRUE(is_refused("damaged WAV", wav_file({.tag = 3}, four_samples)));
  EXPECT_TRUE(
      throws(ErrorCode::unsupported, "0x0055", [] { return read_bytes(wav_file({.tag = 0x55}, "ab")); }));
}

}  // namespace
}  // namespace troika::test
