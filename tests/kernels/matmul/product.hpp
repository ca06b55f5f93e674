// The description of a product to test: its sizes, its data, and how its operands lie in memory.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reference/strided.hpp"
#include "troika/matmul.hpp"

namespace troika::test {

/// The distance between a matrix's rows, or its columns if it is transposed.
enum class Pitch {
  dense,
  aligned,  ///< The next multiple of 16 bytes.
  odd,      ///< The next odd number of elements.
};

/// How an operand lies in memory. Distances count elements.
struct View {
  Shape batch{};  ///< That of `c` follows from the others.
  bool transposed = false;
  Pitch pitch = Pitch::dense;
  std::int64_t offset = 0;           ///< Past an aligned address.
  std::int64_t padding = 0;          ///< After each line, before the pitch is rounded.
  std::int64_t batch_gap = 0;        ///< After each index of each batch axis.
  std::int64_t step = 1;             ///< Between the elements of a line.
  bool flipped = false;              ///< Along every axis.
  bool is_vector = false;            ///< For an `a` of one row or a `b` of one column, without a batch.
  std::optional<Strides> strides{};  ///< Of the batch axes, the rows and the columns, in place of the above.
};

enum class Data {
  integers,  ///< From -4 to 4. Every order of addition is exact, so `c` must be correctly rounded.
  uniform,   ///< Between -1 and 1, with all of the type's bits. `c` must be within the error bound.
};

/// The operands' values, dense and row-major. A complex element is two of them.
struct Values {
  std::vector<double> a;
  std::vector<double> b;
  std::vector<double> c;
};

struct Product {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
  View a{};
  View b{};
  View c{};
  std::complex<double> alpha = 1;  ///< Like beta, it loses its imaginary part if the type is real.
  std::complex<double> beta = 0;
  Data data = Data::integers;
  bool widens = false;  ///< Whether 16-bit inputs give an f32 result.
  /// Whether the values repeat along m, n and the batches, with prime periods, so that every entry of a large
  /// product is checked at the cost of a small one.
  bool repeats = false;
  std::function<void(Values&)> edit{};  ///< Changes the data before it is rounded to its type.
};

/// An input type, and what may be done with it.
struct Arithmetic {
  Type type = Type::f32;
  Precision precision = Precision::full;
};

/// The four layouts are numbered by which inputs are transposed: none, `b`, `a` and both.
inline constexpr int layouts = 4;
[[nodiscard]] Product in_layout(Product product, int layout);
[[nodiscard]] int layout_of(const Product& product);

/// With this pitch in all three operands.
[[nodiscard]] Product with_pitch(Product product, Pitch pitch);

/// Of an operand of `shape`, whose lowest element lies at the view's offset.
[[nodiscard]] reference::Placement place(const View& view, const Shape& shape, Type type);

[[nodiscard]] std::string to_string(const Arithmetic& arithmetic);

}  // namespace troika::test
