// The operations that a group of devices can share: matmul, reductions, FFTs and convolution.
#include "bindings/python/call.hpp"

namespace troika::python {
namespace {

constexpr Call::Sharing by_group = Call::Sharing::by_group;

Data multiply_matrices(const Data& a, const Like& b, const Number& alpha, const Number& beta,
                       std::string_view precision, bool reproducible, const Out& out, const On& device) {
  const MatmulOptions options{.alpha = scalar_from(alpha),
                              .beta = scalar_from(beta),
                              .precision = parse_precision(precision),
                              .reproducible = reproducible};
  const bool reads = options.beta.real() != 0 || options.beta.imag() != 0;
  if (reads && out.is_none()) refuse("matmul: beta scales out, so that is needed");
  Call call{device, {a, b}, out, by_group};
  const Type both = promoted(call.given(0).type(), call.given(1).type());
  const Type type = is_integer(both) ? Type::f64 : both;
  const Array left = call.input(0, type);
  const Array right = call.input(1, type);
  const Array c = call.output(type, matmul_shape(left.shape(), right.shape()), reads);
  return call.share([&](const auto& on) { return matmul(on, left, right, c, options); });
}

Shape reduced_shape(const Shape& shape, std::optional<int> axis, bool keepdims) {
  Shape dropped = reduce_shape(shape, axis);
  if (!keepdims) return dropped;
  std::vector<std::int64_t> extents(shape.rank(), 1);
  if (axis) {
    extents.assign(shape.begin(), shape.end());
    extents[(*axis + shape.rank()) % shape.rank()] = 1;
  }
  return Shape{extents};
}

/// As in NumPy, a result of shape () on the host is a number.
nb::object unwrapped(nb::object result, const Array& output, nb::handle out) {
  if (output.rank() > 0 || !out.is_none() || nb::isinstance<DeviceArray>(result)) return result;
  return result[nb::tuple{}];
}

Data reduce_array(nb::handle x, const ReduceOptions& options, bool keepdims, nb::handle out,
                  nb::handle device) {
  Call call{device, {x}, out, by_group};
  const Array input = call.input(0);
  const Array output = call.output(reduce_type(input.type(), options.op),
                                   reduced_shape(input.shape(), options.axis, keepdims));
  return unwrapped(call.share([&](const auto& on) { return reduce(on, input, output, options); }), output,
                   out);
}

Data dot_arrays(const Data& a, const Like& b, std::optional<int> axis, bool conjugate, bool keepdims,
                bool reproducible, const Out& out, const On& device) {
  Call call{device, {a, b}, out, by_group};
  const Type type = promoted(call.given(0).type(), call.given(1).type());
  const Shape shape = broadcast_shape(call.given(0).shape(), call.given(1).shape());
  const Array left = call.input(0, type).broadcast_to(shape);
  const Array right = call.input(1, type).broadcast_to(shape);
  const Array output = call.output(dot_type(type), reduced_shape(shape, axis, keepdims));
  return unwrapped(call.share([&](const auto& on) {
    return dot(on, left, right, output, {axis, conjugate, reproducible});
  }),
                   output, out);
}

void bind_reductions(nb::module_& module) {
  for (const ReduceOp op : {ReduceOp::sum, ReduceOp::min, ReduceOp::max, ReduceOp::mean, ReduceOp::argmin,
                            ReduceOp::argmax, ReduceOp::norm}) {
    module.def(
        std::string{name_of(op)}.c_str(),
        [op](const Data& x, std::optional<int> axis, bool keepdims, bool reproducible, const Out& out,
             const On& device) {
          return reduce_array(x, {op, axis, 0, reproducible}, keepdims, out, device);
        },
        "x"_a, "axis"_a = nb::none(), nb::kw_only(), "keepdims"_a = false, "reproducible"_a = false,
        TROIKA_OUT_AND_DEVICE,
        op == ReduceOp::norm ? "The root of the sum of squares, of all values or along one axis."
                             : "NumPy's reduction of this name, of all values or along one axis.");
  }
  module.def(
      "var",
      [](const Data& x, std::optional<int> axis, int ddof, bool keepdims, bool reproducible, const Out& out,
         const On& device) {
        return reduce_array(x, {ReduceOp::variance, axis, ddof, reproducible}, keepdims, out, device);
      },
      "x"_a, "axis"_a = nb::none(), nb::kw_only(), "ddof"_a = 0, "keepdims"_a = false,
      "reproducible"_a = false, TROIKA_OUT_AND_DEVICE, "numpy.var, of all values or along one axis.");
  module.def("dot", dot_arrays, "a"_a, "b"_a, "axis"_a = nb::none(), nb::kw_only(), "conjugate"_a = false,
             "keepdims"_a = false, "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
             "The sum of a * b, over all values or along one axis. It is no matrix product. `conjugate` "
             "conjugates a.");
}

/// f32, f64, c32 or c64, as numpy.fft computes in.
Type signal_type(Type type) { return is_integer(type) ? Type::f64 : std::max(type, Type::f32); }

std::vector<int> axes_from(nb::handle axes) {
  std::vector<int> list;
  for (const std::int64_t axis : integers_from(axes))
    list.push_back(static_cast<int>(std::clamp<std::int64_t>(axis, INT_MIN, INT_MAX)));
  if (list.empty()) refuse("axes is empty");
  return list;
}

Data transform(nb::handle x, bool is_real, const FftOptions& options, std::optional<std::int64_t> length,
               nb::handle out, nb::handle device) {
  Call call{device, {x}, out, by_group};
  const Type own = signal_type(call.given(0).type());
  const bool halves = is_real && !options.inverse;
  if (halves && is_complex(own)) refuse("rfft: x is complex; use fft");
  const Array input = call.input(0, halves ? own : complex_type(own));
  std::vector<std::int64_t> shape{input.shape().begin(), input.shape().end()};
  if (is_real) {
    const std::int64_t points = input.shape()[options.axes.back()];
    shape[(options.axes.back() + input.rank()) % input.rank()] =
        halves ? points / 2 + 1 : length.value_or(2 * (points - 1));
  }
  const Array output =
      call.output(is_real && options.inverse ? real_type(own) : complex_type(own), Shape{shape});
  return call.share([&](const auto& on) { return fft(on, input, output, options); });
}

FftOptions fft_options(bool inverse, nb::handle axes, std::string_view norm, bool reproducible) {
  return {inverse, axes_from(axes), choice<FftNorm>("norm", norm, {"backward", "ortho", "forward"}),
          reproducible};
}

Data filter_spectrum(const Data& x, const Like& response, const ShapeLike& axes, bool reproducible,
                     const Out& out, const On& device) {
  Call call{device, {x, response}, out};
  const Array input = call.input(0, signal_type(call.given(0).type()));
  const Type precision = real_type(input.type());
  const Array factors = call.input(1, is_complex(call.given(1).type()) ? complex_type(precision) : precision);
  const Array output = call.output(input.type(), input.shape());
  const SpectralFilterOptions options{axes_from(axes), reproducible};
  return call.run([&](const Queue& queue) { spectral_filter(queue, input, factors, output, options); });
}

void bind_ffts(nb::module_& module) {
  const auto define = [&](const char* name, bool is_real, bool inverse, const char* description) {
    module.def(
        name,
        [=](const Data& x, const ShapeLike& axes, std::string_view norm, bool reproducible, const Out& out,
            const On& device) {
          return transform(x, is_real, fft_options(inverse, axes, norm, reproducible), {}, out, device);
        },
        "x"_a, nb::kw_only(), "axes"_a = -1, "norm"_a = "backward", "reproducible"_a = false,
        TROIKA_OUT_AND_DEVICE, description);
  };
  define("fft", false, false, "numpy.fft.fftn over `axes`, by default the last.");
  define("ifft", false, true, "numpy.fft.ifftn over `axes`, by default the last.");
  define("rfft", true, false, "numpy.fft.rfftn over `axes`, by default the last.");
  module.def(
      "irfft",
      [](const Data& x, std::optional<std::int64_t> length, const ShapeLike& axes, std::string_view norm,
         bool reproducible, const Out& out, const On& device) {
        return transform(x, true, fft_options(true, axes, norm, reproducible), length, out, device);
      },
      "x"_a, "n"_a = nb::none(), nb::kw_only(), "axes"_a = -1, "norm"_a = "backward",
      "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
      "numpy.fft.irfftn over `axes`. From m bins, the last of them gets n points: 2m - 2, the default, or 2m "
      "- 1.");
  module.def("spectral_filter", filter_spectrum, "x"_a, "response"_a, nb::kw_only(), "axes"_a = -1,
             "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
             "ifft(response * fft(x)), or for real x, irfft(response * rfft(x)).");
}

std::vector<double> weights_from(nb::handle weights, int rank, Shape& shape) {
  Call call{host_context(), {numpy().attr("asarray")(weights)}};
  const Array values = call.input(0, Type::f64);
  shape = values.shape();
  if (shape.rank() != rank)
    refuse("the weights have shape {}, but must have {} axes", to_string(shape), rank);
  return without_gil([&] { return call.context().queue().download<double>(values); });
}

Filter filter_from(nb::handle weights) {
  if (nb::isinstance<Filter>(weights)) return nb::cast<const Filter&>(weights);
  Shape shape;
  std::vector<double> values = weights_from(weights, 2, shape);
  return {std::move(values), shape};
}

TROIKA_PYTHON_NAME(FilterLike, "Filter | _Operand");  // NOLINT(readability-identifier-naming)

Data filter_image(nb::handle image, nb::handle weights, const ConvolveOptions& options, nb::handle dtype,
                  nb::handle out, nb::handle device) {
  const Filter filter = filter_from(weights);
  Call call{device, {image}, out, by_group};
  const Type own = call.given(0).type();
  const Type wanted = dtype.is_none() ? own : type_from(dtype);
  const bool keeps_levels = (own == Type::u8 || own == Type::u16) && wanted != Type::f64;
  const Array input = call.input(0, keeps_levels ? own : signal_type(is_integer(wanted) ? own : wanted));
  const Array output = call.output(dtype.is_none() ? input.type() : wanted, input.shape());
  return call.share([&](const auto& on) { return convolve(on, input, filter, output, options); });
}

void bind_convolution(nb::module_& module) {
  nb::class_<Filter>(module, "Filter",
                     "The weights of a two-dimensional filter. Reusing one saves sending them again.")
      .def(
          "__init__", [](Filter* self, const Like& weights) { new (self) Filter{filter_from(weights)}; },
          "weights"_a)
      .def_static(
          "separable",
          [](const Like& column, const Like& row) {
            Shape shape;
            return Filter::separable(weights_from(column, 1, shape), weights_from(row, 1, shape));
          },
          "column"_a, "row"_a, "The outer product of two vectors.")
      .def_static("gaussian", Filter::gaussian, "sigma"_a, "As scipy.ndimage.gaussian_filter.")
      .def_static(
          "box", [](std::int64_t side) { return Filter::box(side); }, "side"_a, "The mean of a square.")
      .def_static("sobel_x", Filter::sobel_x, "As scipy.ndimage.sobel along axis 1.")
      .def_static("sobel_y", Filter::sobel_y, "As scipy.ndimage.sobel along axis 0.")
      .def_static("laplacian", Filter::laplacian, "As scipy.ndimage.laplace.")
      .def_static("sharpen", Filter::sharpen, "5 at the centre and -1 at its four neighbours.")
      .def_prop_ro("shape", [](const Filter& self) { return tuple_of(self.shape()); })
      .def_prop_ro("is_separable", &Filter::is_separable);
  for (const bool correlates : {false, true}) {
    module.def(
        correlates ? "correlate" : "convolve",
        [correlates](const Data& image, const FilterLike& weights, std::string_view border,
                     double border_value, std::string_view method, const TypeLike& dtype, bool reproducible,
                     const Out& out, const On& device) {
          return filter_image(
              image, weights,
              {choice<Border>("border", border, {"reflect", "constant", "nearest", "mirror", "wrap"}),
               border_value, correlates,
               choice<ConvolveMethod>("method", method, {"automatic", "direct", "fft"}), reproducible},
              dtype, out, device);
        },
        "image"_a, "weights"_a, nb::kw_only(), "border"_a = "reflect", "border_value"_a = 0.0,
        "method"_a = "automatic", "dtype"_a = nb::none(), "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
        "scipy.ndimage's function of this name, on each channel of (rows, columns[, channels]) or of\n"
        "(batch, rows, columns, channels). uint8 and uint16 are rounded and saturate, unless `dtype` is "
        "floating.");
  }
}

}  // namespace

void bind_operations(nb::module_& module) {
  module.def("matmul", multiply_matrices, "a"_a, "b"_a, nb::kw_only(), "alpha"_a = 1, "beta"_a = 0,
             "precision"_a = "full", "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
             "alpha * numpy.matmul(a, b) + beta * out. Integers are multiplied as float64.\n\n"
             "`precision` may be 'tf32' or 'split', to permit tensor cores for float32.");
  bind_reductions(module);
  bind_ffts(module);
  bind_convolution(module);
}

}  // namespace troika::python
