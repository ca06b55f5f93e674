#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <vector>

#include "backends/opencl/driver.hpp"

namespace troika::backend::opencl {

/// Keeps one kernel's launches of different sizes from overlapping on different queues. PoCL 5 counts the
/// users of a kernel's code by the grid's width, but uncounts them without it, and aborts if two widths meet.
class LaunchOrder {
 public:
  using Size = std::array<std::size_t, 3>;

  /// The launches that one of this global size must wait for.
  [[nodiscard]] std::vector<cl_event> before(const Size& size);
  /// Notes that launch.
  void add(cl_command_queue queue, Owned<cl_event> launch);

 private:
  /// The last on each queue.
  using Launches = std::map<cl_command_queue, Owned<cl_event>>;

  Size size_{};
  Launches of_this_size_;
  Launches of_the_last_size_;
};

}  // namespace troika::backend::opencl
