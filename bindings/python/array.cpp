#include "bindings/python/call.hpp"
#include "distributed/range.hpp"

namespace troika::python {
namespace {

Array sliced(const Array& array, int axis, const nb::slice& slice) {
  const std::int64_t extent = array.shape()[axis];
  const auto [start, stop, step, count] = slice.compute(extent);
  if (count == 0) return array.sliced(axis, 0, 0);
  return step > 0 ? array.sliced(axis, start, stop, step)
                  : array.flipped(axis).sliced(axis, extent - 1 - start, extent - 1 - stop, -step);
}

/// NumPy's basic indexing.
DeviceArray indexed(const DeviceArray& self, const Anything& key) {
  const nb::tuple items = nb::isinstance<nb::tuple>(key) ? nb::borrow<nb::tuple>(key) : nb::make_tuple(key);
  int unnamed = self.array.rank();
  for (const nb::handle item : items) unnamed -= item.is_none() || item.is(nb::ellipsis{}) ? 0 : 1;
  if (unnamed < 0)
    throw nb::index_error(
        fmt::format("too many indices for shape {}", to_string(self.array.shape())).c_str());
  Array array = self.array;
  int axis = 0;
  for (const nb::handle item : items) {
    if (item.is_none()) {
      array = distributed::with_new_axis(array, axis++);
    } else if (item.is(nb::ellipsis{})) {
      axis += std::exchange(unnamed, 0);
    } else if (nb::isinstance<nb::slice>(item)) {
      array = sliced(array, axis++, nb::borrow<nb::slice>(item));
    } else {
      std::int64_t index = 0;
      if (nb::isinstance<nb::bool_>(item) || !nb::try_cast(item, index))
        throw nb::index_error(
            "an Array takes integers, slices, None and ...; for an array of indices, use troika.take");
      const std::int64_t extent = array.shape()[axis];
      if (index < -extent || index >= extent)
        throw nb::index_error(fmt::format("index {} is outside an axis of {}", index, extent).c_str());
      array = array.selected(axis, index < 0 ? index + extent : index);
    }
  }
  return self.view(array);
}

DeviceArray reshaped(const DeviceArray& self, const ShapeLike& shape) {
  std::vector<std::int64_t> extents = integers_from(shape);
  if (const auto unknown = std::ranges::find(extents, -1); unknown != extents.end()) {
    *unknown = 1;
    *unknown = self.array.size() / std::max<std::int64_t>(Shape{extents}.size(), 1);
  }
  return self.view(self.array.reshaped(Shape{extents}));
}

DeviceArray permuted(const DeviceArray& self, std::optional<std::vector<int>> order) {
  if (!order) {
    order.emplace();
    for (int axis = self.array.rank(); axis-- > 0;) order->push_back(axis);
  }
  return self.view(self.array.permuted(*order));
}

HostArray to_numpy(nb::handle_t<DeviceArray> self) {
  Call call{nb::none(), {self}};
  const Array source =
      call.input(0, call.given(0).type() == Type::bf16 ? std::optional{Type::f32} : std::nullopt);
  call.deliver_to_host(source);
  return call.run([](const Queue& /*queue*/) {});
}

void assign(const DeviceArray& self, const Anything& key, const Like& value) {
  const nb::object target = nb::cast(indexed(self, key));
  const bool is_number =
      PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr()) || PyComplex_Check(value.ptr());
  Call call{*self.memory->context, {is_number ? nb::none() : nb::object{value}}, target};
  const Array output = call.output(self.array.type(), {});
  const Operand source = is_number ? Operand{scalar_from(value)} : Operand{call.input(0)};
  call.run([&](const Queue& queue) {
    is_number ? fill(queue, *source.scalar(), output) : copy(queue, *source.array(), output);
  });
}

DeviceArray empty(const ShapeLike& shape, const TypeLike& dtype, const On& device) {
  Context& context = context_for(spec_of(device));
  return {context,
          Array{context.device(), dtype.is_none() ? Type::f64 : type_from(dtype), shape_from(shape)}};
}

DeviceArray full(const ShapeLike& shape, const Number& value, const TypeLike& dtype, const On& device) {
  const Scalar number = scalar_from(value);
  const Type own = number.is_integer() ? Type::i64 : number.is_complex() ? Type::c64 : Type::f64;
  DeviceArray made = empty(shape, dtype.is_none() ? nb::borrow(dtype_of(own)) : nb::object{dtype}, device);
  without_gil([&] { fill(made.memory->context->queue(), number, made.array); });
  return made;
}

void bind_operators(nb::class_<DeviceArray>& array) {
  using Self = nb::handle_t<DeviceArray>;
  using Op = ElementwiseOp;
  const auto define = [&](const std::string& name, Op op, bool is_reflected, bool is_in_place) {
    array.def(name.c_str(), [=](Self self, const Like& other) {
      return ArrayObject{is_reflected
                             ? apply(op, {other, self})
                             : apply(op, {self, other}, is_in_place ? nb::handle{self} : nb::none())};
    });
  };
  for (const auto& [name, op] :
       {std::pair{"add", Op::add}, {"sub", Op::subtract}, {"mul", Op::multiply}, {"truediv", Op::divide}}) {
    define(fmt::format("__{}__", name), op, false, false);
    define(fmt::format("__r{}__", name), op, true, false);
    define(fmt::format("__i{}__", name), op, false, true);
  }
  for (const auto& [name, op] : {std::pair{"__lt__", Op::less},
                                 {"__le__", Op::less_equal},
                                 {"__gt__", Op::greater},
                                 {"__ge__", Op::greater_equal},
                                 {"__eq__", Op::equal},
                                 {"__ne__", Op::not_equal}}) {
    define(name, op, false, false);
  }
  const auto product = [](nb::handle a, nb::handle b) {
    return ArrayObject{nb::module_::import_("troika").attr("matmul")(a, b)};
  };
  array.def("__neg__", [](Self self) { return ArrayObject{apply(Op::multiply, {self, nb::int_{-1}})}; })
      .def("__abs__", [](Self self) { return ArrayObject{apply(Op::abs, {self})}; })
      .def("__matmul__", [=](Self self, const Like& other) { return product(self, other); })
      .def("__rmatmul__", [=](Self self, const Like& other) { return product(other, self); });
}

}  // namespace

void bind_arrays(nb::module_& module) {
  using Self = nb::handle_t<DeviceArray>;
  nb::class_<DeviceArray> array{module, "Array",
                                "An array on a device, from asarray, from_dlpack or an operation.\n\n"
                                "Indexing, T, transpose, reshape, real and imag give views, as in NumPy."};
  array.def_prop_ro("shape", [](const DeviceArray& self) { return tuple_of(self.array.shape()); })
      .def_prop_ro("ndim", [](const DeviceArray& self) { return self.array.rank(); })
      .def_prop_ro("size", [](const DeviceArray& self) { return self.array.size(); })
      .def_prop_ro(
          "dtype", [](const DeviceArray& self) { return Anything{nb::borrow(dtype_of(self.array.type()))}; },
          "NumPy's dtype, or the string 'bfloat16'.")
      .def_prop_ro("device", [](const DeviceArray& self) { return DeviceHandle{self.memory->context}; })
      .def_prop_ro("T", [](const DeviceArray& self) { return permuted(self, {}); })
      .def_prop_ro("real",
                   [](const DeviceArray& self) {
                     return is_complex(self.array.type()) ? self.view(self.array.real()) : self;
                   })
      .def_prop_ro("imag", [](const DeviceArray& self) { return self.view(self.array.imag()); })
      .def("transpose", permuted, "axes"_a = nb::none(), "The axes in this order, by default reversed.")
      .def("reshape", reshaped, "shape"_a, "One extent may be -1. It is refused where it would need a copy.")
      .def(
          "copy", [](Self self) { return to_device(self, {}, nb::none(), true); }, "A contiguous copy.")
      .def(
          "astype",
          [](Self self, const TypeLike& dtype) {
            return to_device(self, type_from(dtype), nb::none(), true);
          },
          "dtype"_a, "A converted copy. Unlike NumPy's, integers are rounded to nearest and saturate.")
      .def("numpy", to_numpy, "Waits, and returns a copy on the host. bfloat16 becomes float32.")
      .def(
          "__array__",
          [](Self self, const TypeLike& dtype, std::optional<bool> may_copy) {
            if (may_copy == false)
              refuse("an Array becomes NumPy's only by a copy; on the CPU, numpy.from_dlpack shares it");
            return dtype.is_none() ? to_numpy(self) : HostArray{to_numpy(self).attr("astype")(dtype)};
          },
          "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__getitem__", indexed, "key"_a.none())
      .def("__setitem__", assign, "key"_a.none(), "value"_a)
      .def("__len__",
           [](const DeviceArray& self) {
             if (self.array.rank() == 0) throw nb::type_error("an Array of shape () has no length");
             return self.array.shape()[0];
           })
      .def("__float__", [](Self self) { return nb::float_{to_numpy(self)}; })
      .def("__int__", [](Self self) { return nb::int_{to_numpy(self)}; })
      .def("__bool__", [](Self self) { return nb::bool_{to_numpy(self)}; })
      .def("__repr__", [](const DeviceArray& self) {
        return fmt::format("<troika.Array {} {} on {}>", to_string(self.array.shape()),
                           nb::str{dtype_of(self.array.type())}.c_str(), self.array.device().info().id);
      });
  // NumPy's operators then leave an Array to these, and do not download it.
  array.attr("__array_priority__") = 100;
  bind_operators(array);
  bind_dlpack(module, array);

  module.def(
      "asarray",
      [](const Like& x, const TypeLike& dtype, const On& device) {
        return to_device(x, dtype.is_none() ? std::nullopt : std::optional{type_from(dtype)}, device);
      },
      "x"_a, "dtype"_a = nb::none(), nb::kw_only(), "device"_a = nb::none(),
      "`x` on a device. Host data is copied; an array that is there already, with that type, is not.");
  module.def("empty", empty, "shape"_a, "dtype"_a = nb::none(), nb::kw_only(), "device"_a = nb::none(),
             "An uninitialised Array, by default of float64.");
  module.def("full", full, "shape"_a, "value"_a, "dtype"_a = nb::none(), nb::kw_only(),
             "device"_a = nb::none(), "An Array that holds `value` everywhere.");
}

}  // namespace troika::python
