#include <cmath>
#include <complex>

#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using Doubles = std::vector<double>;
using Complexes = std::vector<std::complex<double>>;

io::HostArray read(const std::string& kind, const std::string& body) {
  return read_bytes("%%MatrixMarket matrix " + kind + "\n" + body);
}

TEST(MatrixMarket, ReadsEveryFormatFieldAndSymmetry) {
  EXPECT_TRUE(same(read("coordinate real general", "2 3 3\n2 3 1.5\n1 1 -2\n2 3 1e1\n"),
                   array_of({2, 3}, Doubles{-2, 0, 0, 0, 0, 11.5})));
  EXPECT_TRUE(
      same(read("coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n"), array_of({2, 2}, Doubles{0, 1, 1, 1})));
  EXPECT_TRUE(same(read("coordinate integer skew-symmetric", "2 2 1\n1 2 +7\n"),
                   array_of({2, 2}, Doubles{0, 7, -7, 0})));
  EXPECT_TRUE(same(read("coordinate complex hermitian", "2 2 2\n1 1 3 0\n2 1 1 2\n"),
                   array_of({2, 2}, Complexes{3, {1, -2}, {1, 2}, 0})));
  EXPECT_TRUE(same(read("coordinate real general", "1 2 0\n"), array_of({1, 2}, Doubles{0, 0})));
  EXPECT_TRUE(same(read("array real general", "2 3\n1\n2\n3\n4\n5\n6\n"),
                   array_of({2, 3}, Doubles{1, 3, 5, 2, 4, 6})));
  EXPECT_TRUE(same(read("array integer symmetric", "3 3\n1\n2\n3\n4\n5\n6\n"),
                   array_of({3, 3}, Doubles{1, 2, 3, 2, 4, 5, 3, 5, 6})));
  EXPECT_TRUE(same(read("array real skew-symmetric", "3 3\n1\n2\n3\n"),
                   array_of({3, 3}, Doubles{0, -1, -2, 1, 0, -3, 2, 3, 0})));
  EXPECT_TRUE(same(read("array complex symmetric", "2 2\n1 2\n3 4\n5 6\n"),
                   array_of({2, 2}, Complexes{{1, 2}, {3, 4}, {3, 4}, {5, 6}})));
  EXPECT_TRUE(same(read("array complex skew-symmetric", "2 2\n3 4\n"),
                   array_of({2, 2}, Complexes{0, {-3, -4}, {3, 4}, 0})));
}

TEST(MatrixMarket, ReadsFilesAsPeopleSaveThem) {
  const io::HostArray expected = array_of({1, 2}, Doubles{0.5, 1500});
  const std::string untidy =
      "\xEF\xBB\xBF\r\n%MATRIXMARKET  Matrix Coordinate Real General \r\n% a, \"b\r\n\r\n 1\t2 2\r\n1 1 0,5 "
      "% half\r\n%\r\n1 2 1.5D3";
  EXPECT_TRUE(same(read_bytes(untidy), expected));
  std::string wide = "\xFF\xFE";
  for (const char letter : untidy.substr(3)) wide += {letter, '\0'};
  EXPECT_TRUE(same(read_bytes(wide), expected));
}

TEST(MatrixMarket, SaysWhenItRoundsAnInteger) {
  const Folder folder;
  const io::Contents contents = io::read_file(
      folder.put("a.mtx", "%%MatrixMarket matrix array integer general\n1 1\n9007199254740993\n"));
  EXPECT_EQ(contents.array.values<double>()[0], 0x1p53);
  ASSERT_EQ(contents.notes.size(), 1);
  EXPECT_NE(contents.notes[0].find("line 3: the integer 9007199254740993 is rounded"), std::string::npos);
}

TEST(MatrixMarket, RefusesWithTheLineAndTheCause) {
  const auto says = [](std::string_view words, const std::string& kind, const std::string& body) {
    return refuses(words, [&] { return read(kind, body); });
  };
  const std::string general = "coordinate real general";
  EXPECT_TRUE(says("line 1: the field is 'float'", "coordinate float general", "1 1 0\n"));
  EXPECT_TRUE(says("is no banner", "coordinate real", "1 1 0\n"));
  EXPECT_TRUE(says("an array cannot be a pattern", "array pattern general", "1 1\n"));
  EXPECT_TRUE(says("ends before its line of sizes", general, "% nothing\n"));
  EXPECT_TRUE(says("line 2: '2 2' must be the numbers of rows, columns and entries", general, "2 2\n"));
  EXPECT_TRUE(says("the number of rows is '-1'", general, "-1 2 0\n"));
  EXPECT_TRUE(
      says("promise 99999999999 entries, but the file ends after 1", general, "2 2 99999999999\n1 1 1\n"));
  EXPECT_TRUE(
      says("line 4: the sizes promise 1 entries, but there are more", general, "2 2 1\n1 1 1\n2 2 1\n"));
  EXPECT_TRUE(
      says("line 3: the row is '0', but must be a whole number from 1 to 2", general, "2 2 1\n0 1 1\n"));
  EXPECT_TRUE(says("the column is '3'", general, "2 2 1\n1 3 1\n"));
  EXPECT_TRUE(says("must be a row, a column and a value", general, "2 2 1\n1 1 1 0\n"));
  EXPECT_TRUE(says("'1e999' is not a number", general, "2 2 1\n1 1 1e999\n"));
  EXPECT_TRUE(says("'1,500' may mark thousands", general, "2 2 1\n1 1 1,500\n"));
  EXPECT_TRUE(
      says("the value is '18446744073709551616'", "array integer general", "1 1\n18446744073709551616\n"));
  EXPECT_TRUE(says("the value is '1.5'", "array integer general", "1 1\n1.5\n"));
  EXPECT_TRUE(says("can have no symmetry", "array real symmetric", "2 3\n"));
  EXPECT_TRUE(says("line 4: a matrix with a symmetry lists one triangle", "coordinate real symmetric",
                   "2 2 2\n2 1 5\n1 2 5\n"));
  EXPECT_TRUE(says("only zeros on its diagonal", "coordinate real skew-symmetric", "2 2 1\n1 1 5\n"));
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "MiB of memory",
                     [&] { return read(general, "100000000 100000000 0\n"); }));
  const Folder folder;
  EXPECT_TRUE(
      refuses("line 1: '2 2 0' is no banner", [&] { return io::read_file(folder.put("a.MTX", "2 2 0\n")); }));
}

TEST(MatrixMarket, WritesWhatItReadsBack) {
  const Folder folder;
  for (const io::HostArray& array : {array_of({2, 3}, Doubles{0.1, -0.0, 3, INFINITY, 5e-324, 6}),
                                     array_of({1, 2}, Complexes{{1, -2}, {3, 4}})}) {
    io::write_file(folder.path("a.mtx"), array);
    EXPECT_TRUE(same(io::read_file(folder.path("a.mtx")).array, array));
  }
  io::write_file(folder.path("a.mtx"), array_of({2}, std::vector<std::int64_t>{9007199254740993, -1}));
  EXPECT_EQ(folder.get("a.mtx"), "%%MatrixMarket matrix array integer general\n2 1\n9007199254740993\n-1\n");
}

}  // namespace
}  // namespace troika::test
