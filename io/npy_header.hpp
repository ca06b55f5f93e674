// The Python dictionary that opens a .npy file: {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#pragma once

#include <bit>
#include <string>
#include <string_view>

#include "troika/shape.hpp"
#include "troika/type.hpp"

namespace troika::io {

struct NpyHeader {
  Type type = Type::u8;
  Shape shape{};
  bool is_bool = false;
  std::endian byte_order = std::endian::native;
  bool fortran_order = false;
};

/// Throws an Error that gives the cause but not the file.
[[nodiscard]] NpyHeader parse_npy_header(std::string_view text);

/// For row-major elements in this machine's byte order. NumPy has no bf16.
[[nodiscard]] std::string npy_header_text(Type type, const Shape& shape);

}  // namespace troika::io
