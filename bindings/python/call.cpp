#include "bindings/python/call.hpp"

#include "core/foreign_view.hpp"
#include "troika/interop/host.hpp"

namespace troika::python {

std::optional<Array> Call::Lease::take(nb::handle object, bool is_written) {
  PyBuffer_Release(&view_);
  if (PyObject_GetBuffer(object.ptr(), &view_, is_written ? PyBUF_RECORDS : PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  const std::optional<Type> type = type_from_format(view_.format, view_.itemsize);
  if (view_.ndim > max_rank)
    refuse("the array has {} axes, but Troika takes at most {}", view_.ndim, max_rank);
  if (!type || reinterpret_cast<std::uintptr_t>(view_.buf) % size_of(real_type(*type)) != 0)
    return std::nullopt;
  const auto rank = static_cast<std::size_t>(view_.ndim);
  std::array<std::int64_t, max_rank> strides{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    if (view_.strides[axis] % view_.itemsize != 0) return std::nullopt;
    strides[axis] = view_.strides[axis] / view_.itemsize;
  }
  return borrow(host_context(), view_.buf, *type, Shape{std::span{view_.shape, rank}},
                Strides{std::span{strides}.first(rank)});
}

Call::Call(nb::handle device, std::initializer_list<nb::handle> operands, nb::handle out, Sharing sharing) {
  adopt(operands, out);
  if (device.is_none() && !resident_.empty()) {
    context_ = resident_[0].memory->context;
    return;
  }
  const std::string_view spec = spec_of(device);
  if (sharing == Sharing::by_group && spec.find(',') != std::string_view::npos) group_ = &group_for(spec);
  context_ = group_ != nullptr ? &host_context() : &context_for(spec);
}

Call::Call(Context& context, std::initializer_list<nb::handle> operands, nb::handle out)
    : context_{&context} {
  adopt(operands, out);
}

Call::~Call() {
  if (!must_wait_) return;
  try {
    context_->finish();
  } catch (...) {  // NOLINT(bugprone-empty-catch): another failure is on its way out.
  }
}

void Call::adopt(std::initializer_list<nb::handle> operands, nb::handle out) {
  auto* next = operands_.begin();
  for (const nb::handle operand : operands)
    *next++ = operand.is_none() ? std::nullopt : std::optional{resolve(operand, false)};
  out_ = out;
  if (!out.is_none()) out_array_ = resolve(out, true);
  is_on_device_ = !resident_.empty();
}

Array Call::resolve(nb::handle object, bool is_written) {
  if (nb::isinstance<DeviceArray>(object)) {
    const DeviceArray& own = resident_.emplace_back(*nb::inst_ptr<DeviceArray>(object));
    if (is_written && !own.memory->is_writable) refuse("out is read-only");
    return own.array;
  }
  Lease& lease = leases_.emplace_back();
  if (const std::optional<Array> leased = lease.take(object, is_written)) return *leased;
  if (is_written)
    refuse("out must be a troika.Array, or a writable and aligned NumPy array of one of Troika's types");
  if (is_on_gpu(object)) return resident_.emplace_back(from_dlpack(object)).array;
  // A list, say, or an array in the other byte order.
  nb::object array = numpy().attr("asarray")(object);
  array = numpy().attr("require")(array, dtype_of(type_from(array.attr("dtype"))), nb::make_tuple("C", "A"));
  return lease.take(array, false).value();
}

const Array& Call::given(std::size_t operand) const {
  if (!operands_.at(operand)) throw nb::type_error("an array is needed, not None");
  return *operands_[operand];
}

Array Call::brought(const Array& array) const {
  const Queue& queue = context_->queue();
  Array there{queue.device(), array.type(), array.shape()};
  if (array.size() > 0)
    without_gil([&] {
      array.is_contiguous() ? queue.upload(detail::host_bytes_of(array), there) : copy(queue, array, there);
    });
  return there;
}

Array Call::input(std::size_t operand, std::optional<Type> type) {
  Array array = given(operand);
  const auto own = std::ranges::find(resident_, array.buffer(),
                                     [](const DeviceArray& known) { return known.array.buffer(); });
  if (own != resident_.end() && own->memory->context != context_) {
    refuse("an operand is on {}, but the call runs on {}; move it with troika.asarray",
           array.device().info().id, group_ != nullptr ? "host arrays" : context_->device().info().id);
  }
  must_wait_ |= own != resident_.end() ? own->memory->is_exposed() : context_->is_host();
  if (own == resident_.end() && !context_->is_host()) array = brought(array);
  if (!type || *type == array.type()) return array;
  Array converted{context_->device(), *type, array.shape()};
  without_gil([&] { copy(context_->queue(), array, converted); });
  return converted;
}

Array Call::output(Type type, const Shape& shape, bool is_read) {
  const bool is_given = out_array_ && outputs_.empty();
  if (is_given && nb::isinstance<DeviceArray>(out_)) {
    must_wait_ |= resident_.back().memory->is_exposed();
    return outputs_.emplace_back(Output{nb::borrow(out_), *out_array_, {}}).on_device;
  }
  if (!is_given && is_on_device_) {
    const Array made{context_->device(), type, shape};
    return outputs_.emplace_back(Output{nb::cast(DeviceArray{*context_, made}), made, {}}).on_device;
  }
  const auto [object, host] = is_given ? std::pair{nb::borrow(out_), *out_array_} : new_on_host(type, shape);
  must_wait_ = true;
  if (context_->is_host()) return outputs_.emplace_back(Output{object, host, {}}).on_device;
  const Array there = is_read ? brought(host) : Array{context_->device(), host.type(), host.shape()};
  return outputs_.emplace_back(Output{object, there, host}).on_device;
}

std::pair<nb::object, Array> Call::new_on_host(Type type, const Shape& shape) {
  const nb::object object = numpy().attr("empty")(tuple_of(shape), dtype_of(type));
  return {object, resolve(object, true)};
}

void Call::deliver_to_host(const Array& array) {
  const auto [object, host] = new_on_host(array.type(), array.shape());
  outputs_.push_back({object, array, host});
  must_wait_ = true;
}

void Call::complete() {
  const Queue& queue = context_->queue();
  for (const auto& [object, there, host] : outputs_) {
    if (!host || host->size() == 0) continue;
    host->is_contiguous() && there.is_contiguous() && !context_->is_host()
        ? queue.download(there, detail::host_bytes_of(*host))
        : copy(queue, there, *host);
  }
  if (std::exchange(must_wait_, false)) queue.finish();
}

nb::object Call::result() const {
  context_->release_what_is_done();
  if (outputs_.size() == 1) return outputs_[0].object;
  nb::list objects;
  for (const Output& output : outputs_) objects.append(output.object);
  return nb::tuple{objects};
}

DeviceArray to_device(nb::handle x, std::optional<Type> type, nb::handle device, bool must_copy) {
  const bool is_resident =
      nb::isinstance<DeviceArray>(x) || (PyObject_CheckBuffer(x.ptr()) == 0 && is_on_gpu(x));
  if (!is_resident) {
    Call call{device, {x}};
    call.keep_on_device();
    const Array source = call.input(0, call.context().is_host() ? std::nullopt : type);
    if (!call.context().is_host()) return {call.context(), source};
    const Array target = call.output(type.value_or(source.type()), source.shape());
    return nb::cast<DeviceArray>(call.run([&](const Queue& queue) { copy(queue, source, target); }));
  }
  DeviceArray source = from_dlpack(x);
  Context& context = device.is_none() ? *source.memory->context : context_for(spec_of(device));
  const Type wanted = type.value_or(source.array.type());
  if (!must_copy && &context == source.memory->context && wanted == source.array.type()) return source;
  if (&context != source.memory->context) source.memory->context->finish();
  DeviceArray target{context, Array{context.device(), wanted, source.array.shape()}};
  without_gil([&] { copy(context.queue(), source.array, target.array); });
  if (source.memory->is_exposed()) context.finish();
  return target;
}

}  // namespace troika::python
