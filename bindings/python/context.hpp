// Python sees one queue on each device. The GIL guards all that is here.
#pragma once

#include <deque>

#include "bindings/python/types.hpp"

namespace troika::python {

class Context {
 public:
  explicit Context(const Device& device);

  /// On CUDA it is the legacy default stream, which PyTorch and CuPy use too.
  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] const Device& device() const { return queue_.device(); }
  [[nodiscard]] bool is_host() const { return device().backend() == Backend::cpu; }

  /// Holds another library's memory until the work now queued is done.
  void release_later(std::shared_ptr<void> memory);
  void release_what_is_done();
  void finish();

 private:
  Queue queue_;
  std::deque<std::pair<Event, std::shared_ptr<void>>> held_;
};

/// Each lives as long as the process.
[[nodiscard]] Context& context_for(std::string_view spec);
[[nodiscard]] Context& host_context();
[[nodiscard]] const DeviceGroup& group_for(std::string_view specs);

/// What a `device` argument names. For None, the default.
[[nodiscard]] std::string_view spec_of(nb::handle device);

/// Python's Device.
struct DeviceHandle {
  Context* context;
};

}  // namespace troika::python
