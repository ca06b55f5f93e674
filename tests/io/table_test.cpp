#include <gmock/gmock.h>

#include <cmath>

#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using namespace std::string_view_literals;

TEST(Table, IsTheSameHoweverItWasTypedOrSaved) {
  const io::HostArray expected = array_of<double>({2, 3}, {0.5, -1, 2, 0, 1.125, -0.25});
  for (const char* text : {
           "0.5 -1 2\n0 1.125 -0.25",
           "# a, b; c\n\n   .5   -1  +2.  # the first row\n\n\t0  1.125 -2.5E-01 \n\n",
           "0.5,-1,2\r\n0,1.125,-0.25\r\n",
           "0.5, -1,\t2,\r0, 1.125,\t-0.25,\r,,,\r",
           "\uFEFFsep=;\n0,5;-1;2;;\n0;1,125;-0,25;;\n",
           "0,5\t-1\t2\n0\t1,125\t-0,25\n",
           "\"0,5\",\"-1\",\"2\"\n\"0\",\"1,125\",\"-0,25\"\n",
           "1/2\u00A0\u22121 2\n0 9/8 -1/4\n",
           "0,5 -1 2\n0 1,125 -0,25\n",
           "5D-1 -1 2\n0\t1.125 -0.25\n",
           "\t0.5\t\t-1\t2\n\t0\t\t1.125\t-0.25\n",
           "sep=|\n0,5|-1|2\n0|1,125|-0,25\n",
           "x,y,z\n0.5,-1,2\n0,1.125,-0.25\n",
           "Run 7; 2024-01-02\n\n\"t, s\",µV,ch 2\n0.5,-1,2\n0,1.125,-0.25\n",
           "Results, final;;\nx;y;z\n0,5;-1;2\n0;1,125;-0,25\n",
           "Time [s]  Probe 1  Probe 2\n-------- -------- --------\n0.5 -1 2\n0 1.125 -0.25\n",
       }) {
    EXPECT_TRUE(same(read_bytes(text), expected)) << text;
  }
}

TEST(Table, MayBeUtf16) {
  const io::HostArray expected = array_of<double>({1, 2}, {-1, 2});
  EXPECT_TRUE(same(read_bytes("\xFF\xFE\x12\x22\x31\0\xA0\0\x32\0"sv), expected));
  EXPECT_TRUE(same(read_bytes("\xFE\xFF\x22\x12\0\x31\0\t\0\x32"sv), expected));
}

TEST(Table, OfOneRowOrColumnKeepsBothAxes) {
  EXPECT_EQ(read_bytes("1 2 1\n").shape(), Shape(1, 3));
  EXPECT_EQ(read_bytes("1\n2\n1\n").shape(), Shape(3, 1));
  EXPECT_EQ(read_bytes("1,0\n0,1\n").shape(), Shape(2, 2));
}

TEST(Table, SaysWhatItSkippedOrChose) {
  const auto notes = [](std::string_view text) {
    std::string all;
    for (const std::string& note : io::read_file(Folder{}.put("a.csv", text)).notes) all += note;
    return all;
  };
  EXPECT_EQ(notes("1.5,2\n3,4\n"), "");
  EXPECT_THAT(notes("P1,P2\n1,2\n"),
              testing::EndsWith("line 1 ('P1,P2') is taken for a heading, with 1 row(s) of 2 below it"));
  EXPECT_THAT(notes("P1\n1\n1\n1\n"), testing::HasSubstr("3 row(s) of 1"));
  EXPECT_THAT(notes("20,5\n21,3\n"), testing::HasSubstr("'20,5' are read as two numbers"));
  EXPECT_THAT(notes("1\n\"\"\n3\n\n"), testing::HasSubstr("1 line(s) between the numbers"));
  EXPECT_EQ(notes("sep=,\n20,5\n21,3\n"), "");
  EXPECT_TRUE(same(read_bytes("sep=;\n20,5\n21,3\n"), array_of<double>({2, 1}, {20.5, 21.3})));
}

TEST(Table, MayHoldComplexAndNonFiniteNumbers) {
  EXPECT_TRUE(same(read_bytes("1 (1e-2-2E+1j) 3i -1+.5j"),
                   array_of<std::complex<double>>({1, 4}, {1, {0.01, -20}, {0, 3}, {-1, 0.5}})));
  EXPECT_TRUE(same(read_bytes("NaN\n-inf\nInf\n"), array_of<double>({3, 1}, {NAN, -INFINITY, INFINITY})));
}

TEST(Table, IsWrittenByItsExtensionAndReadsBackExactly) {
  const Folder folder;
  io::write_file(folder.path("a.CSV"), array_of<std::int8_t>({2, 2}, {1, -2, 3, 4}));
  EXPECT_EQ(folder.get("a.CSV"), "1,-2\n3,4\n");
  io::write_file(folder.path("a.tsv"), array_of<float>({1, 2}, {0.1F, 1e20F}));
  EXPECT_EQ(folder.get("a.tsv"), "0.1\t1e+20\n");
  for (const Type type : {Type::f64, Type::c64}) {
    io::HostArray table = random_array(type, {50, 3});
    // Random bits give every exponent. With one bit cleared, none is a NaN, whose other bits no text keeps.
    for (std::size_t i = 6; i < table.bytes().size(); i += 8) table.bytes()[i] &= std::byte{0xEF};
    for (const char* name : {"b.csv", "b.tsv", "b.txt"}) {
      io::write_file(folder.path(name), table);
      EXPECT_TRUE(same(io::read_file(folder.path(name)).array, table)) << name;
    }
  }
}

TEST(Table, ThatIsDamagedOrAmbiguousIsRefusedWithItsLine) {
  for (const auto& refusal : {
           std::pair{"# nothing\n\n"sv, "no numbers"},
           {"left,right\n", "no numbers"},
           {"1,2x\n3,4\n", "line 1 has '2x'"},
           {"NA\n3\n", "line 1 has 'NA'"},
           {"day,rain\n2024-01-01,3\n2024-01-02,4\n", "line 2 has '2024-01-01'"},
           {",x\n0,1.5\n1,2.5\n", "first column has no name"},
           {"1 2\nEnd\n", "line 2 has 'End'"},
           {"1\t\t3\n4\t5\t\n", "line 1 has '1\t\t3', where a cell is empty"},
           {"1 234\t5\n", "'1 234', which may be one number or two"},
           {"1\t2\n1 234\t5\n", "'1 234', which may be one number or two"},
           {"1 234,5\n", "'1 234,5', which may be one number or two"},
           {"1,5\n2,05\n", "one number or two"},
           {"1,5\n2\n", "one number or two"},
           {"Level\n1,5\n2,5\n", "one number or two"},
           {"1 2\r\n\r\n3\r\n", "2 on line 1, but 1 on line 3"},
           {"1,2,3\n4,,6\n", "line 2 has '4,,6', where a cell is empty"},
           {"1 1e999\n", "'1e999'"},
           {"1 1/0\n", "'1/0'"},
           {"1 +-2\n", "'+-2'"},
           {"1,2\n#REF!,4\n", "'#REF!'"},
           {"0,25\n0,5\n0,25\n", "one number or two"},
           {"1,000\t2\n", "'1,000', whose comma is ambiguous"},
           {"1,5;2.500\n", "'1,5', whose comma is ambiguous"},
       }) {
    EXPECT_TRUE(refuses(refusal.second, [&] { return read_bytes(refusal.first); })) << refusal.first;
  }
}

}  // namespace
}  // namespace troika::test
