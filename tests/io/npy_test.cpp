#include <algorithm>
#include <numeric>

#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

struct Dtype {
  std::string code;
  Type type;
};

const std::vector<Dtype> dtypes{{"u1", Type::u8},  {"i1", Type::i8},  {"u2", Type::u16}, {"i2", Type::i16},
                                {"u4", Type::u32}, {"i4", Type::i32}, {"u8", Type::u64}, {"i8", Type::i64},
                                {"f2", Type::f16}, {"f4", Type::f32}, {"f8", Type::f64}, {"c8", Type::c32},
                                {"c16", Type::c64}};

const std::vector<float> one_to_six{1, 2, 3, 4, 5, 6};
const std::string plain_header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";

TEST(Npy, ReadsEveryVersionAndSpellingOfTheHeader) {
  const io::HostArray expected = array_of({2, 3}, one_to_six);
  const std::string data = bytes_of(one_to_six);
  for (const int version : {1, 2, 3})
    EXPECT_TRUE(same(read_bytes(npy_file(plain_header, data, version)), expected));
  for (const std::size_t length : {128, 255, 320, 70000}) {
    const std::string padded = plain_header + std::string(length - plain_header.size(), ' ');
    EXPECT_TRUE(same(read_bytes(npy_file(padded, data, length < 65536 ? 1 : 2)), expected)) << length;
  }
  for (const char* header : {R"({"shape":(2,3,),"fortran_order":False,"descr":"=f4"})",
                             "{ 'descr' : 'f4' ,\n 'fortran_order' : False , 'shape' : ( 2L , 3L ) }"}) {
    EXPECT_TRUE(same(read_bytes(npy_file(header, data)), expected)) << header;
  }
}

TEST(Npy, ReadsEveryTypeInEitherByteOrder) {
  for (const auto& [code, type] : dtypes) {
    const io::HostArray expected = random_array(type, {5});
    std::string data = bytes_of(expected);
    EXPECT_TRUE(same(read_bytes(npy_file("<" + code, {5}, data)), expected)) << code;
    const auto part = static_cast<int>(size_of(type)) / (code[0] == 'c' ? 2 : 1);
    for (auto at = data.begin(); at != data.end(); at += part) std::reverse(at, at + part);
    EXPECT_TRUE(same(read_bytes(npy_file(">" + code, {5}, data)), expected)) << code;
  }
}

TEST(Npy, ReadsBoolAsZeroOrOne) {
  EXPECT_TRUE(
      same(read_bytes(npy_file("|b1", {3}, std::string{0, 1, 7})), array_of<std::uint8_t>({3}, {0, 1, 1})));
}

TEST(Npy, ReadsFortranOrder) {
  EXPECT_TRUE(same(read_bytes(npy_file("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3)}",
                                       bytes_of<float>({1, 4, 2, 5, 3, 6}))),
                   array_of({2, 3}, one_to_six)));
  const Shape shape{3, 5, 70};
  for (const auto& [code, type] : dtypes) {
    const io::HostArray expected = random_array(type, shape);
    const std::string by_rows = bytes_of(expected);
    std::string by_columns;
    for (int n = 0; n < shape.size(); ++n) {
      by_columns += by_rows.substr(((n % 3 * 5 + n / 3 % 5) * 70 + n / 15) * size_of(type), size_of(type));
    }
    const std::string header = "{'descr': '<" + code + "', 'fortran_order': True, 'shape': (3, 5, 70)}";
    EXPECT_TRUE(same(read_bytes(npy_file(header, by_columns)), expected)) << code;
  }
}

TEST(Npy, ReadsFortranOrderAcrossTiles) {
  for (const Shape& shape : {Shape{41, 51, 70}, Shape{2, 1, 70001}, Shape{5000, 1, 2}}) {
    std::vector<std::int32_t> places;
    for (std::int64_t k = 0; k < shape[2]; ++k) {
      for (std::int64_t j = 0; j < shape[1]; ++j) {
        for (std::int64_t i = 0; i < shape[0]; ++i) {
          places.push_back(static_cast<std::int32_t>((i * shape[1] + j) * shape[2] + k));
        }
      }
    }
    const std::string header = "{'descr': '<i4', 'fortran_order': True, 'shape': " + to_string(shape) + "}";
    const io::HostArray array = read_bytes(npy_file(header, bytes_of(places)));
    std::iota(places.begin(), places.end(), 0);
    EXPECT_TRUE(same(array, array_of(shape, places)));
  }
}

TEST(Npy, SaysThatASecondArrayIsIgnored) {
  const std::string file = npy_file(plain_header, bytes_of(one_to_six));
  EXPECT_EQ(io::read_file(Folder{}.put("one", file)).notes.size(), 0U);
  EXPECT_EQ(io::read_file(Folder{}.put("two", file + file)).notes.size(), 1U);
}

TEST(Npy, WritesTheBytesThatNumpyDoes) {
  const Folder folder;
  io::write_file(folder.path("a.npy"), array_of({2, 3}, one_to_six));
  const std::string header = plain_header + std::string(117 - plain_header.size(), ' ') + "\n";
  EXPECT_EQ(folder.get("a.npy"), npy_file(header, bytes_of(one_to_six)));
}

TEST(Npy, ReadsBackEveryTypeAndRank) {
  const Folder folder;
  for (const auto& [code, type] : dtypes) {
    for (const Shape& shape : {Shape{}, Shape{0}, Shape{7}, Shape{3, 0, 2}, Shape{1, 2, 1, 2, 1, 2, 1, 3}}) {
      const io::HostArray array = random_array(type, shape);
      const std::string path = folder.path(code + to_string(shape) + ".npy");
      io::write_file(path, array);
      EXPECT_TRUE(same(io::read_file(path).array, array)) << path;
    }
  }
}

TEST(Npy, RefusesAPromiseBeyondTheFileBeforeAllocating) {
  EXPECT_TRUE(refuses("cut short", [] { return read_bytes(npy_file("<c16", {1LL << 29, 1LL << 29}, "x")); }));
  EXPECT_TRUE(refuses("cut short", [] { return read_bytes("\x93NUMPY\x02\x01\xFF\xFF\xFF\xFF{"); }));
}

TEST(Npy, RefusesEveryTruncation) {
  const std::string file = npy_file(plain_header, bytes_of(one_to_six));
  for (std::size_t length = 6; length < file.size(); ++length) {
    EXPECT_TRUE(refuses("cut short", [&] { return read_bytes(file.substr(0, length)); })) << length;
  }
  for (std::size_t length = 0; length < plain_header.size(); ++length) {
    const std::string cut = npy_file(plain_header.substr(0, length), bytes_of(one_to_six));
    EXPECT_TRUE(refuses("damaged", [&] { return read_bytes(cut); })) << length;
  }
}

TEST(Npy, RefusesWhatIsNotNumbers) {
  const auto is_refused = [](std::string_view words, const std::string& descr) {
    const std::string file = npy_file("{'descr': " + descr + ", 'fortran_order': False, 'shape': (0,)}", "");
    return throws(ErrorCode::unsupported, words, [&] { return read_bytes(file); });
  };
  EXPECT_TRUE(is_refused("record array", "[('a', '<i4'), ('b', '<f4')]"));
  EXPECT_TRUE(is_refused("long doubles", "'<f16'"));
  for (const char* descr : {"'|O'", "'<U5'", "'<M8[s]'", "''"})
    EXPECT_TRUE(is_refused("not a number", descr));
}

TEST(Npy, RefusesBadHeaders) {
  EXPECT_TRUE(refuses("version 4", [] { return read_bytes(npy_file(plain_header, "", 4)); }));
  for (const std::string rest : {"", "'shape': (-1,)", "'shape': (1.5,)", "'shape': (18446744073709551616,)",
                                 "'shape': (4294967296, 4294967296)", "'shape': (1, 1, 1, 1, 1, 1, 1, 1, 1)",
                                 "'shape': (), 'shape': ()", "'shape': (), 'colour': 'red'"}) {
    const std::string file = npy_file("{'descr': '|u1', 'fortran_order': False, " + rest + "}", "data");
    try {
      (void)read_bytes(file);
      ADD_FAILURE() << "read " << rest;
    } catch (const Error& error) {
      EXPECT_TRUE(std::string_view{error.what()}.starts_with("cannot read '")) << error.what();
    }
  }
}

}  // namespace
}  // namespace troika::test
