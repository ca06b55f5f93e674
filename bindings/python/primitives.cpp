// Scans, sorts, random numbers, histogram and take.
#include <nanobind/stl/pair.h>

#include "bindings/python/call.hpp"

namespace troika::python {
namespace {

// NOLINTBEGIN(readability-identifier-naming)
TROIKA_PYTHON_NAME(DataPair, "tuple[_Data, _Data]");
TROIKA_PYTHON_NAME(Bins, "int | _Operand");
// NOLINTEND(readability-identifier-naming)

/// The type that a real one is sorted as, which has at least 32 bits.
Type key_type(Type type) { return size_of(type) >= 4 ? type : is_integer(type) ? Type::i32 : Type::f32; }

Data scan_array(const Data& x, std::optional<int> axis, bool exclusive, bool reproducible, const Out& out,
                const On& device) {
  Call call{device, {x}, out};
  const Type own = call.given(0).type();
  const Array input = call.input(0, is_integer(own) ? own : key_type(own));
  const Array output = call.output(scan_type(input.type()), axis ? input.shape() : Shape{input.size()});
  return call.run([&](const Queue& queue) { scan(queue, input, output, {exclusive, axis, reproducible}); });
}

/// Sorts into `output`, by way of the keys' own type if that is wider.
template <typename Sort>
void sort_into(const Queue& queue, const Array& keys, const Array& output, const Sort& sort_to) {
  if (output.type() == keys.type()) return sort_to(output);
  const Array wide = queue.scratch(keys.type(), keys.shape());
  sort_to(wide);
  copy(queue, wide, output);
}

Data sort_array(const Data& x, int axis, bool descending, const Out& out, const On& device) {
  Call call{device, {x}, out};
  const Array keys = call.input(0, key_type(call.given(0).type()));
  const Array output = call.output(call.given(0).type(), keys.shape());
  return call.run([&](const Queue& queue) {
    sort_into(queue, keys, output,
              [&](const Array& sorted) { sort(queue, keys, sorted, {descending, axis}); });
  });
}

Data sorting_indices(const Data& x, int axis, bool descending, const Out& out, const On& device) {
  Call call{device, {x}, out};
  const Array keys = call.input(0, key_type(call.given(0).type()));
  const Array indices = call.output(Type::i64, keys.shape());
  return call.run([&](const Queue& queue) { argsort(queue, keys, indices, {descending, axis}); });
}

DataPair sort_both(const Data& given_keys, const Like& given_values, int axis, bool descending,
                   const On& device) {
  Call call{device, {given_keys, given_values}};
  const Array keys = call.input(0, key_type(call.given(0).type()));
  const Array values = call.input(1);
  const Array sorted_keys = call.output(call.given(0).type(), keys.shape());
  const Array sorted_values = call.output(values.type(), values.shape());
  return call.run([&](const Queue& queue) {
    sort_into(queue, keys, sorted_keys, [&](const Array& sorted) {
      sort_pairs(queue, keys, values, sorted, sorted_values, {descending, axis});
    });
  });
}

DataPair count_values(const Data& x, const Bins& bins, std::optional<std::pair<double, double>> range,
                      const On& device) {
  std::int64_t count = 0;
  const bool has_edges = !nb::try_cast(bins, count);
  Call call{device, {x, has_edges ? nb::object{bins} : nb::none()}};
  const Array input = call.input(0);
  const std::optional<Array> given = has_edges ? std::optional{call.input(1)} : std::nullopt;
  if (given) count = given->size() - 1;
  if (count < 1) refuse("histogram: there must be at least one bin");
  const Array counts = call.output(Type::i64, {count});
  const Type own = is_integer(input.type()) ? Type::f64 : key_type(input.type());
  const Array edges = call.output(given ? given->type() : own, {count + 1});
  HistogramOptions options;
  if (range) options.range = {range->first, range->second};
  return call.run([&](const Queue& queue) {
    given ? histogram(queue, input, *given, counts) : histogram(queue, input, counts, options);
    given ? copy(queue, *given, edges) : histogram_edges(queue, input, edges, options);
  });
}

Data take_elements(const Data& x, const Like& indices, std::optional<int> axis, std::string_view mode,
                   const Number& fill_value, const Out& out, const On& device) {
  TakeOptions options{axis, choice<TakeMode>("mode", mode, {"fill", "wrap", "clip", "raise"})};
  if (!fill_value.is_none()) options.fill_value = scalar_from(fill_value);
  Call call{device, {x, indices}, out};
  const Array input = call.input(0);
  const Array places = call.input(1);
  const Array output = call.output(input.type(), take_shape(input.shape(), places.shape(), axis));
  return call.run([&](const Queue& queue) { take(queue, input, places, output, options); });
}

template <typename Fill>
ArrayObject generated(nb::handle shape, nb::handle dtype, nb::handle device, const Fill& fill_with) {
  Call call{device, {}};
  call.keep_on_device();
  const Array output = call.output(type_from(dtype), shape_from(shape));
  return call.run([&](const Queue& queue) { fill_with(queue, output); });
}

#define TROIKA_SEQUENCE(type) \
  nb::kw_only(), "seed"_a = 0, "offset"_a = 0, "dtype"_a = (type), "device"_a = nb::none()

void bind_random(nb::module_& module) {
  using Word = std::uint64_t;
  module.def(
      "random_bits",
      [](const ShapeLike& shape, Word seed, Word offset, const TypeLike& dtype, const On& device) {
        return generated(shape, dtype, device,
                         [&](const Queue& queue, const Array& x) { random_bits(queue, x, {seed, offset}); });
      },
      "shape"_a, TROIKA_SEQUENCE("uint32"),
      "An Array of integers, each of whose values is as likely: elements `offset` onwards of the\n"
      "sequence that `seed` names. Every device gives the same bits.");
  module.def(
      "random_integers",
      [](const ShapeLike& shape, std::int64_t low, std::int64_t high, Word seed, Word offset,
         const TypeLike& dtype, const On& device) {
        return generated(shape, dtype, device, [&](const Queue& queue, const Array& x) {
          random_integers(queue, low, high, x, {seed, offset});
        });
      },
      "shape"_a, "low"_a, "high"_a, TROIKA_SEQUENCE("int64"),
      "As random_bits, from low up to but not including high.");
  module.def(
      "random_uniform",
      [](const ShapeLike& shape, double low, double high, Word seed, Word offset, const TypeLike& dtype,
         const On& device) {
        return generated(shape, dtype, device, [&](const Queue& queue, const Array& x) {
          random_uniform(queue, x, {seed, offset, low, high});
        });
      },
      "shape"_a, "low"_a = 0.0, "high"_a = 1.0, TROIKA_SEQUENCE("float64"),
      "As random_bits, of reals from low up to but not including high.");
  module.def(
      "random_normal",
      [](const ShapeLike& shape, double mean, double deviation, Word seed, Word offset, const TypeLike& dtype,
         const On& device) {
        return generated(shape, dtype, device, [&](const Queue& queue, const Array& x) {
          random_normal(queue, x, {seed, offset, mean, deviation});
        });
      },
      "shape"_a, "mean"_a = 0.0, "deviation"_a = 1.0, TROIKA_SEQUENCE("float64"),
      "As random_bits, of normal reals.");
}

}  // namespace

void bind_primitives(nb::module_& module) {
  module.def("scan", scan_array, "x"_a, "axis"_a = nb::none(), nb::kw_only(), "exclusive"_a = false,
             "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
             "numpy.cumsum. With `exclusive`, each sum leaves its own element out.");
  module.def("sort", sort_array, "x"_a, "axis"_a = -1, nb::kw_only(), "descending"_a = false,
             TROIKA_OUT_AND_DEVICE, "numpy.sort(kind='stable'). NaNs come last in both directions.");
  module.def("argsort", sorting_indices, "x"_a, "axis"_a = -1, nb::kw_only(), "descending"_a = false,
             TROIKA_OUT_AND_DEVICE, "numpy.argsort(kind='stable').");
  module.def("sort_pairs", sort_both, "keys"_a, "values"_a, "axis"_a = -1, nb::kw_only(),
             "descending"_a = false, "device"_a = nb::none(),
             "The sorted keys, and the values in the same order.");
  module.def("histogram", count_values, "x"_a, "bins"_a = 10, "range"_a = nb::none(), nb::kw_only(),
             "device"_a = nb::none(),
             "numpy.histogram: the counts and the edges. `bins` is their number, or the edges.");
  module.def("take", take_elements, "x"_a, "indices"_a, "axis"_a = nb::none(), nb::kw_only(),
             "mode"_a = "raise", "fill_value"_a = nb::none(), TROIKA_OUT_AND_DEVICE,
             "numpy.take. The mode 'raise' waits to find out; 'fill' gives `fill_value`, by default NaN or "
             "0, instead.");
  bind_random(module);
}

}  // namespace troika::python
