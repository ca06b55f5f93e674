// Sharing handles with an OpenCL host, and what only OpenCL's kernels can get wrong.
#include "troika/interop/opencl.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "tests/runtime/support/drivers.hpp"
#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

template <typename Handle>
using Held = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

class OpenclHost : public RuntimeTest {
 protected:
  Held<cl_context> make_context() const {
    cl_device_id id = opencl_device(device());
    return {OPENCL(clCreateContext)(nullptr, 1, &id, nullptr, nullptr, nullptr), OPENCL(clReleaseContext)};
  }

  Held<cl_command_queue> make_queue(cl_context context, cl_command_queue_properties properties = 0) const {
    return {OPENCL(clCreateCommandQueue)(context, opencl_device(device()), properties, nullptr),
            OPENCL(clReleaseCommandQueue)};
  }

  static Held<cl_mem> make_memory(cl_context context, Ints values) {
    return {OPENCL(clCreateBuffer)(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(int), values.data(),
                                   nullptr),
            OPENCL(clReleaseMemObject)};
  }

  static Ints read(cl_command_queue queue, cl_mem memory, std::size_t count) {
    Ints values(count);
    EXPECT_EQ(OPENCL(clEnqueueReadBuffer)(queue, memory, CL_TRUE, 0, count * sizeof(int), values.data(), 0,
                                          nullptr, nullptr),
              CL_SUCCESS);
    return values;
  }
};
TROIKA_ON_BACKEND(OpenclHost, Backend::opencl);

TEST_P(OpenclHost, LendsItsContextQueueAndMemory) {
  const auto context = make_context();
  const auto native = make_queue(context.get());
  const auto memory = make_memory(context.get(), {1, 2, 3});
  {
    const Queue lent = borrow_opencl_queue(native.get());
    EXPECT_NE(lent.device(), device());
    EXPECT_EQ(lent.device(), borrow_opencl_context(context.get(), opencl_device(device())));
    EXPECT_EQ(opencl_queue(lent), native.get());
    const Buffer buffer = borrow_opencl_memory(lent.device(), memory.get());
    EXPECT_EQ(buffer.size(), 12U);
    lent.launch(sample(lent.device(), "add"), {.grid = {3}}, buffer, 10);
    EXPECT_EQ(read(native.get(), memory.get(), 3), (Ints{11, 12, 13}));

    const Array ours{device(), Type::i32, {3}};
    queue().copy(buffer, ours.buffer());
    EXPECT_EQ(queue().download<int>(ours), (Ints{11, 12, 13}));
    queue().wait(lent.record());
    EXPECT_TRUE(refuses("another context", [&] { return borrow_opencl_memory(device(), memory.get()); }));
  }
  EXPECT_EQ(read(native.get(), memory.get(), 3), (Ints{11, 12, 13}));
}

TEST_P(OpenclHost, MayReleaseWhatItHasLent) {
  auto context = make_context();
  const Queue lent = borrow_opencl_queue(make_queue(context.get()).get());
  const Buffer buffer = borrow_opencl_memory(lent.device(), make_memory(context.get(), {4, 5}).get());
  context.reset();
  EXPECT_EQ(lent.download<int>({buffer, Type::i32, {2}}), (Ints{4, 5}));
}

TEST_P(OpenclHost, CopiesLargeArraysBetweenContexts) {
  const Device other = borrow_opencl_context(make_context().get(), opencl_device(device()));
  constexpr std::size_t row = (std::size_t{11} << 20) + 1;
  const Bytes sent = noise(3 * row + 2);
  const Buffer target{device(), 3 * row};
  queue().copy(Buffer{other, sent}, target, {.row_bytes = row, .rows = 3, .source_pitch = row + 1});
  Bytes expected = sent;
  expected.erase(expected.begin() + 2 * row + 1);
  expected.erase(expected.begin() + row);
  EXPECT_TRUE(bytes_in(queue(), target) == expected);
}

TEST_P(OpenclHost, UsesOurHandles) {
  EXPECT_EQ(borrow_opencl_context(opencl_context(device()), opencl_device(device())), device());
  const Counter counter{queue()};
  counter.add(queue(), 5);
  EXPECT_EQ(read(opencl_queue(queue()), opencl_memory(counter.array().buffer()), 1), Ints{5});
}

TEST_P(OpenclHost, LendsSubBuffersThatOverlapTheirParent) {
  const auto parent = make_memory(opencl_context(device()), iota(4096));
  const cl_buffer_region region{4096, 4096};
  const Held<cl_mem> part{
      OPENCL(clCreateSubBuffer)(parent.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr),
      OPENCL(clReleaseMemObject)};
  const Array whole{borrow_opencl_memory(device(), parent.get()), Type::i32, {4096}};
  const Array inner{borrow_opencl_memory(device(), part.get()), Type::i32, {1024}};
  EXPECT_EQ(queue().download<int>(inner)[0], 1024);
  EXPECT_TRUE(may_overlap(whole.sliced(0, 0, 1025), inner));
  EXPECT_FALSE(may_overlap(whole.sliced(0, 0, 1024), inner));
}

TEST_P(OpenclHost, IsToldWhatCannotBeBorrowedOrTimed) {
  cl_context context = opencl_context(device());
  EXPECT_TRUE(refuses("null", [] { return borrow_opencl_queue(nullptr); }));
  EXPECT_TRUE(refuses("null", [&] { return borrow_opencl_context(context, nullptr); }));
  EXPECT_TRUE(refuses("null", [&] { return borrow_opencl_memory(device(), nullptr); }));
  if (const auto unordered = make_queue(context, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
    EXPECT_TRUE(refuses("out of order", [&] { return borrow_opencl_queue(unordered.get()); }));
  }
  const Event untimed = borrow_opencl_queue(make_queue(context).get()).record();
  EXPECT_TRUE(throws(ErrorCode::unsupported, "PROFILING", [&] { return seconds_between(untimed, untimed); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "set_thread_limit", [&] { device().set_thread_limit(1); }));
}

TEST_P(OpenclHost, IsToldWhatAKernelCannotTake) {
  const Program program{device(),
                        {.opencl = "kernel void early(local int* a, global int* b) { *b = *a = 1; }"}};
  EXPECT_TRUE(refuses("only one __local", [&] { return program.kernel("early"); }));
  const Buffer x{device(), 256};
  EXPECT_TRUE(refuses("reqd_work_group_size",
                      [&] { queue().launch(sample(device(), "rotate_64"), {.block = {32}}, x); }));
  EXPECT_TRUE(
      refuses("takes a Buffer", [&] { queue().launch(sample(device(), "add"), {}, std::int64_t{1}, 1); }));
}

}  // namespace
}  // namespace troika::test
