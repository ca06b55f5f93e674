#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using namespace std::string_view_literals;

TEST(Pnm, ReadsBitmapsWithBlackAsZero) {
  std::vector<std::uint8_t> levels(18, 255);
  levels[0] = levels[8] = levels[10] = 0;
  for (const std::string_view file : {"P1\n9 2\n1 0 0 0 0 0 0 0 1\n0 1 0 0 0 0 0 0 0\n"sv,
                                      "P1 9 2 100000001010000000"sv, "P4\n9 2\n\x80\xBF\x40\x00"sv}) {
    EXPECT_TRUE(same(read_bytes(file), array_of({2, 9}, levels))) << file;
  }
}

TEST(Pnm, ReadsEverySpellingOfTheHeader) {
  // The first samples are a line feed, a space and a comment's mark.
  const io::HostArray expected = array_of<std::uint8_t>({1, 4}, {10, 32, 35, 255});
  for (const char* file : {"P2 4 1 255 10 32 35 255", "P2\r\n# a 1\r\n4 1\r\n255\r\n10 32 # b\r\n035 255\r\n",
                           "P5\n4 1\n255\n\n #\xFF", "P5#a\n4#b\n\t1 255 \n #\xFF\n",
                           "P5\r4 1\r255\r\n #\xFF", "P5\r\n4 1\r\n255\r\n\n #\xFF"}) {
    EXPECT_TRUE(same(read_bytes(file), expected)) << file;
  }
}

TEST(Pnm, ReadsColourAndStretchesWhiteToTheTop) {
  EXPECT_TRUE(same(read_bytes("P3 1 1 15 0 1 15"), array_of<std::uint8_t>({1, 1, 3}, {0, 17, 255})));
  EXPECT_TRUE(same(read_bytes("P6 1 1 65535 \1\2\3\4\xFF\xFF"),
                   array_of<std::uint16_t>({1, 1, 3}, {0x102, 0x304, 0xFFFF})));
  EXPECT_TRUE(same(read_bytes("P5 2 1 1023 \1\1\3\xFF"), array_of<std::uint16_t>({1, 2}, {16464, 65535})));
}

TEST(Pnm, ReadsBackWhatIsWritten) {
  const Folder folder;
  io::write_file(folder.path("a.PGM"), array_of<std::uint16_t>({2, 1}, {0x102, 0x304}));
  EXPECT_EQ(folder.get("a.PGM"), "P5\n1 2\n65535\n\1\2\3\4");
  for (const Type type : {Type::u8, Type::u16}) {
    for (const Shape& shape : {Shape{5, 7}, Shape{5, 7, 3}}) {
      const io::HostArray image = random_array(type, shape);
      io::write_file(folder.path("a.pnm"), image);
      EXPECT_TRUE(same(io::read_file(folder.path("a.pnm")).array, image));
    }
  }
}

TEST(Pnm, RefusesEveryTruncation) {
  for (const std::string_view file : {"P6 1 1 256 \0\1\0\2\0\3"sv, "P2 3 1 9 1 2 3"sv, "P1 3 1 1 0 1"sv}) {
    for (std::size_t length = 3; length < file.size(); ++length) {
      EXPECT_TRUE(refuses("cut short", [&] { return read_bytes(file.substr(0, length)); })) << length;
    }
  }
}

TEST(Pnm, RefusesDamage) {
  for (const auto& refusal : {std::pair{"P6 2147483647 2147483647 65535 abc", "cannot hold"},
                              {"P5 99999999999999999999 1 255 a", "its width"},
                              {"P5 1 -1 255 a", "its height"},
                              {"P5 0 1 255 ", "is 0"},
                              {"P5 1 1 0 a", "1 to 65535"},
                              {"P5 1 1 65536 ab", "1 to 65535"},
                              {"P5 1 1 15 a", "a sample is 97"},
                              {"P2 1 1 15 1.5", "a sample"},
                              {"P1 2 1 1 2", "neither 0 nor 1"},
                              {"P5 1 1 255 aP5 1 1 255 b", "several images"}}) {
    EXPECT_TRUE(refuses(refusal.second, [&] { return read_bytes(refusal.first); })) << refusal.first;
  }
}

}  // namespace
}  // namespace troika::test
