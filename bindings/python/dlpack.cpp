// DLPack in both directions. Nothing is copied, and on CUDA nothing waits: the streams are ordered instead.
#include <nanobind/ndarray.h>
#include <nanobind/stl/pair.h>

#include "bindings/python/array.hpp"
#include "core/foreign_view.hpp"
#include "troika/interop/cuda.hpp"
#include "troika/interop/host.hpp"

namespace troika::python {
namespace {

using Code = nb::dlpack::dtype_code;
using Place = std::pair<int, int>;

// The protocol's numbers for streams.
constexpr std::intptr_t no_stream = -1;
constexpr std::intptr_t legacy_stream = 1;

nb::dlpack::dtype dlpack_type(Type type) {
  const Code whole = static_cast<int>(type) % 2 == 0 ? Code::UInt : Code::Int;
  const Code code = is_integer(type)     ? whole
                    : is_complex(type)   ? Code::Complex
                    : type == Type::bf16 ? Code::Bfloat
                                         : Code::Float;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * size_of(type)), 1};
}

Type type_of_tensor(nb::dlpack::dtype dtype) {
  if (dtype == nb::dtype<bool>()) return Type::u8;
  for (int type = 0; type <= static_cast<int>(Type::c64); ++type) {
    if (dlpack_type(static_cast<Type>(type)) == dtype) return static_cast<Type>(type);
  }
  refuse("from_dlpack: Troika has no type for DLPack's code {} with {} bits", dtype.code, dtype.bits);
}

Place place_of(const DeviceArray& self) {
  const DeviceInfo& device = self.memory->context->device().info();
  if (device.backend == Backend::cpu) return {nb::device::cpu::value, 0};
  const int index = std::stoi(device.id.substr(device.id.find(':') + 1));
  return {device.backend == Backend::cuda ? nb::device::cuda::value : nb::device::opencl::value, index};
}

/// PyTorch gives the type as an enumerator.
Place place_of_tensor(nb::handle object) { return nb::cast<Place>(object.attr("__dlpack_device__")()); }

Context& context_at(Place place) {
  if (place.first == nb::device::cpu::value || place.first == nb::device::cuda_host::value)
    return host_context();
  if (place.first != nb::device::cuda::value && place.first != nb::device::cuda_managed::value)
    throw nb::buffer_error(
        fmt::format("from_dlpack: the memory is of DLPack's device type {}, but must be the CPU's or CUDA's",
                    place.first)
            .c_str());
  return context_for(fmt::format("cuda:{}", place.second));
}

nb::object capsule_of(nb::handle object, const Context& context) {
  const nb::object stream = context.is_host() ? nb::none() : nb::cast(legacy_stream);
  try {
    return object.attr("__dlpack__")("stream"_a = stream, "max_version"_a = nb::make_tuple(1, 0));
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  return object.attr("__dlpack__")("stream"_a = stream);  // A producer from before DLPack 1.
}

/// Makes the consumer's stream, or the host, wait for the queue. Returns the address of the first element.
std::byte* hand_over(const DeviceArray& self, std::optional<std::intptr_t> stream) {
  Memory& memory = *self.memory;
  const Context& context = *memory.context;
  if (context.device().backend() == Backend::opencl)
    throw nb::buffer_error("an Array on OpenCL has no address to share; call its numpy()");
  memory.is_lent = true;
  if (context.is_host()) memory.context->finish();
  if (!context.is_host() && stream.value_or(legacy_stream) != legacy_stream && *stream != 0) {
    memory.is_lent_to_other_stream = true;
    if (*stream != no_stream)
      order_cuda_streams(context.device(), cuda_stream(context.queue()),
                         reinterpret_cast<CUstream_st*>(*stream));
  }
  void* const start = context.is_host() ? host_pointer(memory.buffer) : cuda_pointer(memory.buffer);
  return static_cast<std::byte*>(start) + self.array.offset() * size_of(self.array.type());
}

nb::object to_dlpack(const DeviceArray& given, std::optional<std::intptr_t> stream,
                     std::optional<Place> max_version, std::optional<Place> dl_device,
                     std::optional<bool> wants_copy) {
  const bool moves = dl_device && *dl_device != place_of(given);
  if (moves && wants_copy == false)
    throw nb::buffer_error("the Array is on another device, so that needs a copy");
  DeviceArray self = given;
  if (moves || wants_copy == true) {
    Context& target = moves ? context_at(*dl_device) : *given.memory->context;
    self = {target, Array{target.device(), given.array.type(), given.array.shape()}};
    without_gil([&] { copy(target.queue(), given.array, self.array); });
  }
  const Array& array = self.array;
  std::byte* const data = hand_over(self, stream);
  const std::vector<std::size_t> shape{array.shape().begin(), array.shape().end()};
  const auto exported = [&]<typename... Traits>() {
    return nb::cast(nb::ndarray<nb::array_api, Traits...>{data, shape.size(), shape.data(), nb::cast(self),
                                                          array.strides().begin(), dlpack_type(array.type()),
                                                          place_of(self).first, place_of(self).second});
  };
  const nb::object tensor =
      self.memory->is_writable ? exported.operator()<>() : exported.operator()<nb::ro>();
  return tensor.attr("__dlpack__")("max_version"_a = max_version);
}

}  // namespace

Memory::~Memory() {
  try {
    // A consumer's stream may be gone by now, so it cannot be waited for by name.
    if (is_lent_to_other_stream) without_gil([&] { finish_cuda_context(context->device()); });
    if (is_lent && !context->is_host()) context->queue().keep_alive(buffer);
    if (foreign && !context->is_host()) context->release_later(std::move(foreign));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a lost device uses no memory, and says so at its
                            // next call.
  }
}

Array borrow(const Context& context, void* origin, Type type, const Shape& shape, const Strides& strides) {
  if (shape.size() == 0) return {context.device(), type, shape};
  return detail::foreign_view(origin, type, shape, strides, [&](std::span<std::byte> bytes) {
    return context.is_host() ? borrow_host_memory(context.device(), bytes)
                             : borrow_cuda_memory(context.device(), bytes.data(), bytes.size());
  });
}

bool is_on_gpu(nb::handle object) {
  return nb::hasattr(object, "__dlpack_device__") && place_of_tensor(object).first != nb::device::cpu::value;
}

DeviceArray from_dlpack(nb::handle object) {
  if (nb::isinstance<DeviceArray>(object)) return nb::cast<const DeviceArray&>(object);
  Context& context = context_at(place_of_tensor(object));
  context.release_what_is_done();
  const nb::object capsule = capsule_of(object, context);
  auto tensor = std::make_shared<nb::ndarray<nb::ro>>();
  nb::ndarray<> writable;
  const bool is_writable = nb::try_cast(capsule, writable);
  *tensor = is_writable ? nb::ndarray<nb::ro>{writable} : nb::cast<nb::ndarray<nb::ro>>(capsule);
  DeviceArray result{context,
                     borrow(context, const_cast<void*>(tensor->data()), type_of_tensor(tensor->dtype()),
                            Shape{std::span{tensor->shape_ptr(), tensor->ndim()}},
                            Strides{std::span{tensor->stride_ptr(), tensor->ndim()}})};
  result.memory->foreign = tensor;
  result.memory->is_writable = is_writable;
  return result;
}

void bind_dlpack(nb::module_& module, nb::class_<DeviceArray>& array) {
  array
      .def("__dlpack__", to_dlpack, nb::kw_only(), "stream"_a = nb::none(), "max_version"_a = nb::none(),
           "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def("__dlpack_device__", place_of);
  module.def(
      "from_dlpack", [](const Like& x) { return from_dlpack(x); }, "x"_a,
      "An Array over the memory of a NumPy, PyTorch, CuPy or JAX array on the CPU or CUDA. Nothing is "
      "copied.");
}

}  // namespace troika::python
