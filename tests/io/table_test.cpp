#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using namespace std::string_view_literals;

io::HostArray read_text(std::string_view text) {
  const Folder folder;
  return io::read_matrix(folder.put("weights", text));
}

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
       }) {
    EXPECT_TRUE(same(read_text(text), expected)) << text;
  }
}

TEST(Table, MayBeUtf16) {
  const io::HostArray expected = array_of<double>({1, 2}, {-1, 2});
  EXPECT_TRUE(same(read_text("\xFF\xFE\x12\x22\x31\0\xA0\0\x32\0"sv), expected));
  EXPECT_TRUE(same(read_text("\xFE\xFF\x22\x12\0\x31\0\t\0\x32"sv), expected));
}

TEST(Table, OfOneRowOrColumnKeepsBothAxes) {
  EXPECT_EQ(read_text("1 2 1\n").shape(), Shape(1, 3));
  EXPECT_EQ(read_text("1\n2\n1\n").shape(), Shape(3, 1));
  EXPECT_EQ(read_text("1,0\n0,1\n").shape(), Shape(2, 2));
}

TEST(Table, ThatIsDamagedOrAmbiguousIsRefusedWithItsLine) {
  for (const auto& refusal : {
           std::pair{"# nothing\n\n"sv, "no numbers"},
           {"left,right\n1,2\n", "line 1 has 'left'"},
           {"1 2\r\n\r\n3\r\n", "2 on line 1, but 1 on line 3"},
           {"1,2,3\n4,,6\n", "line 2 has '4,,6', where a cell is empty"},
           {"1 nan\n", "'nan', which is not a finite"},
           {"1 1e999\n", "'1e999'"},
           {"1 1/0\n", "'1/0'"},
           {"1 +-2\n", "'+-2'"},
           {"1,2\n#REF!,4\n", "'#REF!'"},
           {"0,5 0,25\n", "'5 0'"},
           {"0,25\n0,5\n0,25\n", "one number or two"},
           {"1,000\t2\n", "'1,000', whose comma is ambiguous"},
           {"1,5;2.500\n", "'1,5', whose comma is ambiguous"},
       }) {
    EXPECT_TRUE(refuses(refusal.second, [&] { return read_text(refusal.first); })) << refusal.first;
  }
  EXPECT_TRUE(throws(ErrorCode::unsupported, "no known format", [] { return read_text("PK\3\4\0\0"sv); }));
}

}  // namespace
}  // namespace troika::test
