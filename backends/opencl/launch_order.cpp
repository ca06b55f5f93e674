#include "backends/opencl/launch_order.hpp"

#include <utility>

namespace troika::backend::opencl {
namespace {

bool is_over(const Owned<cl_event>& launch) {
  return query<cl_int>(driver().clGetEventInfo, launch.get(), CL_EVENT_COMMAND_EXECUTION_STATUS) <=
         CL_COMPLETE;
}

}  // namespace

std::vector<cl_event> LaunchOrder::before(const Size& size) {
  // Those of this size wait for those of the last, so they stand for both.
  if (std::exchange(size_, size) != size && !of_this_size_.empty()) {
    of_the_last_size_ = std::exchange(of_this_size_, {});
  }
  for (Launches* launches : {&of_this_size_, &of_the_last_size_}) {
    std::erase_if(*launches, [](const auto& entry) { return is_over(entry.second); });
  }
  std::vector<cl_event> events;
  for (const auto& [queue, launch] : of_the_last_size_) events.push_back(launch.get());
  return events;
}

void LaunchOrder::add(cl_command_queue queue, Owned<cl_event> launch) {
  of_this_size_[queue] = std::move(launch);
}

}  // namespace troika::backend::opencl
