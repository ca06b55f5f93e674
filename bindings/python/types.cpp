#include "bindings/python/types.hpp"

#include <array>
#include <bit>

namespace troika::python {
namespace {

constexpr std::array<std::string_view, 14> dtype_names{
    "uint8", "int8",    "uint16",   "int16",   "uint32",  "int32",     "uint64",
    "int64", "float16", "bfloat16", "float32", "float64", "complex64", "complex128"};

bool is_signed(Type integer) { return static_cast<int>(integer) % 2 == 1; }

Type integer_of(std::size_t bytes, bool has_sign) {
  return static_cast<Type>(2 * std::countr_zero(bytes) + (has_sign ? 1 : 0));
}

}  // namespace

// These two are never released, since a static's destructor runs after Python's end. They are set under the
// GIL, but not by a static's initialiser, whose lock an import could deadlock with it.

nb::handle numpy() {
  static nb::handle module;
  if (!module) module = nb::module_::import_("numpy").release();
  return module;
}

nb::handle dtype_of(Type type) {
  static std::array<nb::handle, dtype_names.size()> dtypes;
  const auto index = static_cast<std::size_t>(type);
  if (!dtypes[index]) {
    nb::object name = nb::cast(dtype_names[index]);
    dtypes[index] = (type == Type::bf16 ? name : numpy().attr("dtype")(name)).release();
  }
  return dtypes[index];
}

Type type_from(nb::handle dtype) {
  if (nb::isinstance<nb::str>(dtype) && dtype.equal(dtype_of(Type::bf16))) return Type::bf16;
  const auto name = nb::cast<std::string>(numpy().attr("dtype")(dtype).attr("name"));
  const auto* found = std::ranges::find(dtype_names, name == "bool" ? "uint8" : name);
  if (found == dtype_names.end())
    refuse("Troika has no type for {}; it has bool, {}", name, fmt::join(dtype_names, ", "));
  return static_cast<Type>(found - dtype_names.begin());
}

std::optional<Type> type_from_format(std::string_view format, std::size_t bytes) {
  if (format.starts_with('@')) format.remove_prefix(1);
  if (format == "Zf") return Type::c32;
  if (format == "Zd") return Type::c64;
  if (format.size() != 1) return std::nullopt;
  if (std::string_view{"?BHILQ"}.find(format) != std::string_view::npos) return integer_of(bytes, false);
  if (std::string_view{"bhilq"}.find(format) != std::string_view::npos) return integer_of(bytes, true);
  if (format == "e") return Type::f16;
  if (format == "f") return Type::f32;
  return format == "d" ? std::optional{Type::f64} : std::nullopt;
}

Type floating(Type type) {
  if (!is_integer(type)) return type;
  return size_of(type) == 1 ? Type::f16 : size_of(type) == 2 ? Type::f32 : Type::f64;
}

Type promoted(Type first, Type second) {
  if (first == second) return first;
  if (first > second) std::swap(first, second);
  if (is_integer(second)) {
    if (is_signed(first) == is_signed(second)) return second;
    const Type natural = is_signed(first) ? second : first;
    const Type with_sign = is_signed(first) ? first : second;
    return natural == Type::u64 ? Type::f64
                                : integer_of(std::max(2 * size_of(natural), size_of(with_sign)), true);
  }
  if (first == Type::f16 && second == Type::bf16) return Type::f32;
  const Type real = std::max(real_type(floating(first)), real_type(second));
  return is_complex(second) ? complex_type(real) : real;
}

Scalar scalar_from(nb::handle number) {
  if (PyIndex_Check(number.ptr()) != 0) {
    const nb::int_ whole{number};
    if (std::int64_t value = 0; nb::try_cast(whole, value)) return value;
    if (std::uint64_t value = 0; nb::try_cast(whole, value)) return value;
  }
  if (PyFloat_Check(number.ptr())) return PyFloat_AsDouble(number.ptr());
  if (PyNumber_Check(number.ptr()) == 0)
    throw nb::type_error(fmt::format("{} is not a number", nb::repr(number).c_str()).c_str());
  const nb::object both = nb::handle{reinterpret_cast<PyObject*>(&PyComplex_Type)}(number);
  const std::complex value{PyComplex_RealAsDouble(both.ptr()), PyComplex_ImagAsDouble(both.ptr())};
  return value.imag() != 0 || PyComplex_Check(number.ptr()) ? Scalar{value} : Scalar{value.real()};
}

std::vector<std::int64_t> integers_from(nb::handle one_or_several) {
  if (std::int64_t one = 0; nb::try_cast(one_or_several, one)) return {one};
  if (std::vector<std::int64_t> several; nb::try_cast(one_or_several, several)) return several;
  throw nb::type_error(
      fmt::format("{} is neither an integer nor a sequence of them", nb::repr(one_or_several).c_str())
          .c_str());
}

nb::typed<nb::tuple, int, nb::ellipsis> tuple_of(const detail::PerAxis& values) {
  nb::list items;
  for (const std::int64_t value : values) items.append(value);
  return nb::tuple{items};
}

}  // namespace troika::python
