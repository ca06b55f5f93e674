// Python's values as Troika's. The classes here only name what a parameter takes, for the stubs.
#pragma once

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <optional>

#include "troika/troika.hpp"

namespace troika::python {

namespace nb = nanobind;
using namespace nb::literals;

inline bool is_anything(PyObject* /*object*/) { return true; }

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define TROIKA_PYTHON_NAME(Type, text)                       \
  struct Type : nb::object {                                 \
    using handle = nb::handle;                               \
    NB_OBJECT_DEFAULT(Type, nb::object, text, is_anything)   \
    Type(nb::object value) : nb::object{std::move(value)} {} \
  }
TROIKA_PYTHON_NAME(Data, "_Data");
TROIKA_PYTHON_NAME(Like, "_Operand");
TROIKA_PYTHON_NAME(Out, "_Output");
TROIKA_PYTHON_NAME(On, "_Device");
TROIKA_PYTHON_NAME(ShapeLike, "_Shape");
TROIKA_PYTHON_NAME(TypeLike, "_DType");
TROIKA_PYTHON_NAME(Number, "complex");
TROIKA_PYTHON_NAME(HostArray, "_HostArray");
TROIKA_PYTHON_NAME(ArrayObject, "Array");
TROIKA_PYTHON_NAME(Anything, "Any");
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... arguments) {
  throw Error{ErrorCode::invalid_argument, fmt::format(format, std::forward<Args>(arguments)...)};
}

/// Runs `body` while other Python threads do.
template <typename Body>
auto without_gil(const Body& body) {
  const nb::gil_scoped_release released;
  return body();
}

/// The enumerator whose spelling is `name`, where `names` lists them from the first.
template <typename Enum>
Enum choice(std::string_view what, std::string_view name, std::initializer_list<std::string_view> names) {
  const auto* found = std::ranges::find(names, name);
  if (found == names.end()) refuse("{} is '{}', but must be one of {}", what, name, fmt::join(names, ", "));
  return static_cast<Enum>(found - names.begin());
}

[[nodiscard]] nb::handle numpy();
/// NumPy's dtype, or for bf16, which it lacks, "bfloat16".
[[nodiscard]] nb::handle dtype_of(Type type);
/// The inverse. bool is u8.
[[nodiscard]] Type type_from(nb::handle dtype);
/// The type of a buffer's struct format, if it is one of ours in this machine's byte order.
[[nodiscard]] std::optional<Type> type_from_format(std::string_view format, std::size_t bytes);

/// numpy.result_type.
[[nodiscard]] Type promoted(Type first, Type second);
/// A floating type itself, and for an integer the narrowest that NumPy deems to hold it.
[[nodiscard]] Type floating(Type type);

[[nodiscard]] Scalar scalar_from(nb::handle number);
[[nodiscard]] std::vector<std::int64_t> integers_from(nb::handle one_or_several);
[[nodiscard]] inline Shape shape_from(nb::handle shape) { return Shape{integers_from(shape)}; }
[[nodiscard]] nb::typed<nb::tuple, int, nb::ellipsis> tuple_of(const detail::PerAxis& values);

void bind_arrays(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_elements(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_primitives(nb::module_& module);
void bind_programs(nb::module_& module);
void bind_sparse(nb::module_& module);

}  // namespace troika::python
