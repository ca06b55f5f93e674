// Python's Array, and what it shares with other libraries.
#pragma once

#include "bindings/python/context.hpp"

namespace troika::python {

/// What all views of one buffer share. It goes under the GIL.
struct Memory {
  Memory(Context& owner, const Buffer& held) : context{&owner}, buffer{held} {}
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// Whether Python code can reach it with no regard for the queue.
  [[nodiscard]] bool is_exposed() const { return context->is_host() && (foreign != nullptr || is_lent); }

  Context* context;
  Buffer buffer;
  std::shared_ptr<void> foreign{};  ///< Its owner, if that is another library.
  bool is_writable = true;
  bool is_lent = false;
  bool is_lent_to_other_stream = false;
};

struct DeviceArray {
  DeviceArray(Context& context, const Array& owned)
      : array{owned}, memory{std::make_shared<Memory>(context, owned.buffer())} {}

  [[nodiscard]] DeviceArray view(const Array& other) const {
    DeviceArray result = *this;
    result.array = other;
    return result;
  }

  Array array;
  std::shared_ptr<Memory> memory;
};

/// An Array over another's memory, whose element (0, ..., 0) is at `origin`.
[[nodiscard]] Array borrow(const Context& context, void* origin, Type type, const Shape& shape,
                           const Strides& strides);

[[nodiscard]] DeviceArray from_dlpack(nb::handle object);
/// Whether it offers DLPack, and for other memory than the host's ordinary kind.
[[nodiscard]] bool is_on_gpu(nb::handle object);
void bind_dlpack(nb::module_& module, nb::class_<DeviceArray>& array);

}  // namespace troika::python
