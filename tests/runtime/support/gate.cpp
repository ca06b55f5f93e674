#include "tests/runtime/support/gate.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "tests/runtime/support/drivers.hpp"
#include "tests/runtime/support/samples.hpp"
#include "troika/interop/opencl.hpp"

namespace troika::test {
namespace {

using namespace std::chrono_literals;

using Opener = std::function<void()>;

/// A kernel that waits for a flag in pinned memory.
Opener hold_with_kernel(const Queue& queue) {
  const Device& device = queue.device();
  const auto wait = [](const Block&, int* is_open) {
    while (std::atomic_ref{*is_open} == 0) std::this_thread::sleep_for(50us);
  };
  const Program program = device.backend() == Backend::cpu
                              ? Program{device, {.cpu = {{"wait_for_host", wait}}}}
                              : sample_program(device);
  const PinnedBuffer flag{device, sizeof(int)};
  flag.as<int>()[0] = 0;
  queue.launch(program.kernel("wait_for_host"), {}, flag);
  return [flag] { std::atomic_ref{flag.as<int>()[0]} = 1; };
}

/// OpenCL's GPUs cannot watch the host's memory.
Opener hold_with_user_event(const Queue& queue) {
  cl_event event = OPENCL(clCreateUserEvent)(opencl_context(queue.device()), nullptr);
  EXPECT_EQ(OPENCL(clEnqueueBarrierWithWaitList)(opencl_queue(queue), 1, &event, nullptr), CL_SUCCESS);
  return [event] {
    OPENCL(clSetUserEventStatus)(event, CL_COMPLETE);
    OPENCL(clReleaseEvent)(event);
  };
}

}  // namespace

Gate::Gate(const Queue& queue) {
  const bool is_opencl = queue.device().backend() == Backend::opencl;
  was_asked_ = std::async(std::launch::async,
                          [open = is_opencl ? hold_with_user_event(queue) : hold_with_kernel(queue),
                           asked = asked_.get_future()] {
                            const bool in_time = asked.wait_for(20s) == std::future_status::ready;
                            open();
                            return in_time;
                          });
}

void Gate::open() {
  if (!was_asked_.valid()) return;
  asked_.set_value();
  EXPECT_TRUE(was_asked_.get()) << "the host waited for a queue that was held up";
}

bool overlaps_queues(const Device& device) {
  return device.backend() != Backend::cpu || device.info().units > 1;
}

}  // namespace troika::test
