// Each call of the driver fails in turn. That gives an Error, or the right result where Troika can do without
// the call; the device then goes on or is lost, and nothing leaks.
#include <unistd.h>

#include <regex>
#include <thread>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/injector.hpp"
#include "tests/runtime/support/operations.hpp"
#include "troika/interop/host.hpp"
#include "troika/troika.hpp"

namespace troika::test {
namespace {

bool is_dispensable(std::string_view call) {
  static const std::regex names{
      // Releases, and the waits of destructors, which cannot throw.
      "clRelease.*|clEnqueueUnmapMemObject|clFinish|clWaitForEvents|"
      "cu.*(Release|Free|FreeHost|Destroy|Unload|Unregister|Synchronize)|"
      // The pool asks whether memory is free, and takes a failure for no. It tries an allocation twice.
      "clEnqueueMarkerWithWaitList|clFlush|clGetEventInfo|cuEvent(Create|Record|Query)|"
      "clEnqueueMigrateMemObjects|"
      // Optional facts, and a cached program, which is compiled afresh.
      "clGetDeviceInfo|clGetKernelArgInfo|clCreateProgramWithBinary|clBuildProgram|"
      // The next call fails if it needs the context.
      "cuCtx(Get|Push|Pop)Current"};
  return std::regex_match(call.begin(), call.end(), names);
}

using Job = std::function<Bytes()>;

class DriverFailure : public RuntimeTest {
 protected:
  /// `prepare` makes the job, at first and whenever its device is lost.
  static void fail_each_call(const std::string& title, const std::function<Job()>& prepare) {
    Job job = prepare();
    const Bytes expected = job();
    for (int calls = 0;; ++calls) {
      alarm(60);  // A GPU's driver may take seconds over each round.
      std::optional<ErrorCode> code;
      fail_after(calls);
      try {
        EXPECT_TRUE(job() == expected) << title << " is wrong after call " << calls << " failed";
      } catch (const Error& error) {
        code = error.code();
      }
      const std::string_view call = stop_failing();
      if (call.empty()) {
        EXPECT_TRUE(calls > 2 && !code) << title;
        return;
      }
      EXPECT_TRUE(code || is_dispensable(call)) << title << " hides a failure of " << call;
      try {
        EXPECT_TRUE(job() == expected) << title << " is wrong once " << call << " has failed";
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::device_lost) << title << " after " << call << ": " << error.what();
        job = nullptr;
        job = prepare();
        job();
      }
    }
  }

  /// Runs `body` in a child whose driver is intercepted.
  void intercepted(const std::function<void(const std::string& id)>& body) const {
    if (!in_child()) {
      alarm(0);
      return Child{}.expect_success();
    }
    intercept_driver(GetParam().starts_with("cuda") ? Backend::cuda : Backend::opencl);
    body(GetParam());
    // Troika's own threads may be the last to let go.
    for (int tries = 0; tries < 200 && live_driver_objects() != 0; ++tries)
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    EXPECT_EQ(live_driver_objects(), 0);
  }
};

std::vector<std::string> devices_with_drivers() {
  std::vector<std::string> specs = device_specs();
  std::erase(specs, "cpu:0");
  return specs;
}
INSTANTIATE_TEST_SUITE_P(, DriverFailure, testing::ValuesIn(devices_with_drivers()), name_by_device);

TEST_P(DriverFailure, WhileOpeningAndCompiling) {
  intercepted([](const std::string& id) {
    fail_each_call("a first launch", [&] {
      return [&] {
        const Queue queue{open_device(id)};
        const Counter counter{queue};
        counter.add(queue, 5);
        return bytes_in(queue, counter.array().buffer());
      };
    });
  });
}

Bytes through_pinned_memory_and_two_queues(const Queue& queue) {
  const Device& device = queue.device();
  const Queue other{device};
  const PinnedBuffer pinned{device, 4096};
  std::ranges::copy(noise(4096), pinned.as<std::uint8_t>().begin());
  Bytes result(4096);
  const PinnedBuffer registered{device, result};
  const Array first{device, Type::u8, {64, 64}};
  const Array second{device, Type::u8, {64, 64}};
  const Event start = queue.upload_async(pinned, first);
  other.wait(start);
  other.fill(second.buffer(), 7);
  other.copy(first.buffer(), second.buffer(),
             {.row_bytes = 32, .rows = 64, .source_pitch = 64, .target_pitch = 64});
  other.download_async(second, registered).wait();
  return result;
}

Bytes by_a_graph_and_a_texture(const Queue& queue) {
  const Counter counter{queue};
  const Graph graph{queue.device(), [&](const Queue& recorder) { counter.add(recorder, 3); }};
  queue.replay(graph);
  if (queue.device().info().has_textures)
    copy(queue, queue.upload(noise(16), {4, 4}), Texture{queue.device(), Type::u8, {4, 4}});
  return bytes_in(queue, counter.array().buffer());
}

Bytes in_a_group(const Queue& queue) {
  const Bytes image = noise(3000);
  Bytes filtered(image.size());
  convolve(DeviceGroup{{queue.device()}, {.chunk_bytes = 2000}}, borrow_host_input(image, {100, 30}),
           {{2}, {1, 1}}, borrow_host_array(filtered, {100, 30}));
  return filtered;
}

TEST_P(DriverFailure, InTheRuntime) {
  intercepted([](const std::string& id) {
    for (const auto& [title, job] : {std::pair{"a transfer", &through_pinned_memory_and_two_queues},
                                     {"a graph", &by_a_graph_and_a_texture},
                                     {"a group", &in_a_group}}) {
      fail_each_call(title, [&] {
        return [job, queue = Queue{open_device(id)}] {
          queue.device().trim();
          return job(queue);
        };
      });
    }
  });
}

TEST_P(DriverFailure, InEveryOperation) {
  intercepted([](const std::string& id) {
    const std::vector<Operation> all = built_in_operations(Queue{open_device("cpu")});
    for (const Operation& named : all) {
      fail_each_call(named.name, [&] {
        const Queue queue{open_device(id)};
        return [queue, operation = built_in_operations(queue)[&named - all.data()]] {
          queue.device().trim();
          queue.fill(operation.output.buffer(), 0xFF);
          operation.run(queue);
          return bytes_in(queue, operation.output.buffer());
        };
      });
    }
  });
}

}  // namespace
}  // namespace troika::test
