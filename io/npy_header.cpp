#include "io/npy_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>
#include <vector>

namespace troika::io {
namespace {

struct Dtype {
  std::string_view code;
  Type type;
};

constexpr auto dtypes = std::to_array<Dtype>({{"u1", Type::u8},
                                              {"i1", Type::i8},
                                              {"u2", Type::u16},
                                              {"i2", Type::i16},
                                              {"u4", Type::u32},
                                              {"i4", Type::i32},
                                              {"u8", Type::u64},
                                              {"i8", Type::i64},
                                              {"f2", Type::f16},
                                              {"f4", Type::f32},
                                              {"f8", Type::f64},
                                              {"c8", Type::c32},
                                              {"c16", Type::c64},
                                              {"b1", Type::u8}});

[[noreturn]] void malformed(std::string_view cause) {
  throw Error{ErrorCode::invalid_argument, fmt::format("its .npy header is damaged: {}", cause)};
}

[[noreturn]] void holds(std::string_view contents, std::string_view cure) {
  throw Error{ErrorCode::unsupported, fmt::format("it holds {}; {}", contents, cure)};
}

/// The few Python literals that a header is made of.
class Literals {
 public:
  explicit Literals(std::string_view text) : rest_{text} {}

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) malformed(fmt::format("'{}' is missing", token));
  }

  /// Calls `read_item` for each item between two brackets. The last may have a comma too.
  template <typename ReadItem>
  void list(std::string_view open, std::string_view close, const ReadItem& read_item) {
    expect(open);
    while (!accept(close)) {
      read_item();
      if (!accept(",")) return expect(close);
    }
  }

  std::string_view string() {
    const bool double_quoted = accept("\"");
    if (!double_quoted && !accept("'")) malformed("a quoted name is missing");
    const std::size_t end = rest_.find(double_quoted ? '"' : '\'');
    if (end == std::string_view::npos) malformed("a quote is not closed");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) malformed("fortran_order is neither True nor False");
    return false;
  }

  Shape shape() {
    std::vector<std::int64_t> extents;
    list("(", ")", [&] {
      skip_spaces();
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), extents.emplace_back());
      if (error != std::errc{}) malformed("the shape is not a tuple of 64-bit integers");
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2's long integers.
    });
    return Shape{extents};
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  std::string_view rest_;
};

void parse_descr(Literals& literals, NpyHeader& header) {
  if (literals.accept("[")) holds("a record array", "save one field of it instead");
  std::string_view code = literals.string();
  if (code.starts_with('<')) header.byte_order = std::endian::little;
  if (code.starts_with('>')) header.byte_order = std::endian::big;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  const auto* dtype = std::ranges::find(dtypes, code, &Dtype::code);
  if (dtype != dtypes.end()) {
    header.type = dtype->type;
    header.is_bool = code == "b1";
  } else if (code == "f12" || code == "f16" || code == "c24" || code == "c32") {
    holds("long doubles, whose layout differs between machines", "save it as float64 or complex128");
  } else {
    holds(fmt::format("dtype '{:.20}', which is not a number", code), "save it with a numeric dtype");
  }
}

}  // namespace

NpyHeader parse_npy_header(std::string_view text) {
  NpyHeader header;
  Literals literals{text};
  std::set<std::string_view> keys;
  literals.list("{", "}", [&] {
    const std::string_view key = literals.string();
    literals.expect(":");
    if (!keys.insert(key).second) malformed(fmt::format("'{}' is given twice", key));
    if (key == "descr") {
      parse_descr(literals, header);
    } else if (key == "fortran_order") {
      header.fortran_order = literals.boolean();
    } else if (key == "shape") {
      header.shape = literals.shape();
    } else {
      malformed(fmt::format("the key '{:.20}' is unknown", key));
    }
  });
  if (keys.size() != 3) malformed("it needs descr, fortran_order and shape");
  return header;
}

std::string npy_header_text(Type type, const Shape& shape) {
  const auto* dtype = std::ranges::find(dtypes, type, &Dtype::type);
  if (dtype == dtypes.end()) {
    throw Error{ErrorCode::unsupported, fmt::format("a .npy file cannot hold {}", name_of(type))};
  }
  constexpr char native = std::endian::native == std::endian::little ? '<' : '>';
  return fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                     size_of(type) == 1 ? '|' : native, dtype->code, to_string(shape));
}

}  // namespace troika::io
