// Elementwise operations, with NumPy's rules for the result's type.
#include "bindings/python/call.hpp"

namespace troika::python {
namespace {

using Op = ElementwiseOp;

/// Python's own numbers take the arrays' precision.
bool is_plain_number(nb::handle object) {
  PyObject* const value = object.ptr();
  return PyLong_Check(value) || PyFloat_CheckExact(value) || PyComplex_CheckExact(value);
}

bool compares(Op op) { return op >= Op::equal && op <= Op::greater_equal; }

Type widened_by(std::optional<Type> arrays, Scalar number) {
  if (number.is_integer()) return arrays.value_or(Type::i64);
  const Type real = arrays && !is_integer(*arrays) ? *arrays : Type::f64;
  return number.is_complex() ? promoted(real, Type::c32) : real;
}

Type result_type(Op op, const std::vector<Operand>& operands) {
  if (compares(op)) return Type::u8;
  const std::span values = std::span{operands}.subspan(op == Op::where ? 1 : 0);
  std::optional<Type> type;
  for (const Operand& value : values) {
    if (const Array* array = value.array()) type = promoted(type.value_or(array->type()), array->type());
  }
  for (const Operand& value : values) {
    if (value.scalar() != nullptr) type = widened_by(type, *value.scalar());
  }
  if (op == Op::abs) return real_type(*type);
  if (op == Op::divide) return is_integer(*type) ? Type::f64 : *type;
  return (op >= Op::sqrt && op <= Op::hypot) || op == Op::unit_phase ? floating(*type) : *type;
}

const char* description_of(Op op) {
  if (compares(op)) return "NumPy's comparison of this name. A troika.Array holds its truths as uint8.";
  if (op == Op::fma) return "a * b + c, rounded once for real values, with NumPy's broadcasting.";
  if (op == Op::unit_phase) return "a / |a|, and 0 for 0.";
  return "NumPy's function of this name, with its broadcasting and its types.";
}

}  // namespace

nb::object apply(Op op, std::initializer_list<nb::handle> operands, nb::handle out, nb::handle device) {
  const auto array_at = [&](std::size_t i) {
    return i < operands.size() && !is_plain_number(operands.begin()[i]) ? operands.begin()[i]
                                                                        : nb::handle{Py_None};
  };
  Call call{device, {array_at(0), array_at(1), array_at(2)}, out};
  std::vector<Operand> inputs;
  inputs.reserve(operands.size());
  Shape shape;
  for (const nb::handle operand : operands) {
    inputs.push_back(is_plain_number(operand) ? Operand{scalar_from(operand)}
                                              : Operand{call.input(inputs.size())});
    if (const Array* array = inputs.back().array()) shape = broadcast_shape(shape, array->shape());
  }
  const Array output = call.output(result_type(op, inputs), shape);
  const nb::object result = call.run([&](const Queue& queue) { elementwise(queue, op, inputs, output); });
  return compares(op) && out.is_none() && !nb::isinstance<DeviceArray>(result) ? result.attr("view")("bool")
                                                                               : result;
}

void bind_elements(nb::module_& module) {
  for (int number = 0; number <= static_cast<int>(Op::unit_phase); ++number) {
    const auto op = static_cast<Op>(number);
    const std::string name{name_of(op)};
    if (input_count(op) == 1) {
      module.def(
          name.c_str(),
          [op](const Data& a, const Out& out, const On& device) { return Data{apply(op, {a}, out, device)}; },
          "a"_a, nb::kw_only(), TROIKA_OUT_AND_DEVICE, description_of(op));
    } else if (input_count(op) == 2) {
      module.def(
          name.c_str(),
          [op](const Data& a, const Like& b, const Out& out, const On& device) {
            return Data{apply(op, {a, b}, out, device)};
          },
          "a"_a, "b"_a, nb::kw_only(), TROIKA_OUT_AND_DEVICE, description_of(op));
    } else {
      const bool selects = op == Op::where;
      module.def(
          name.c_str(),
          [op](const Data& a, const Like& b, const Like& c, const Out& out, const On& device) {
            return Data{apply(op, {a, b, c}, out, device)};
          },
          nb::arg(selects ? "condition" : "a"), nb::arg(selects ? "a" : "b"), nb::arg(selects ? "b" : "c"),
          nb::kw_only(), TROIKA_OUT_AND_DEVICE, description_of(op));
    }
  }
}

}  // namespace troika::python
