// Users' kernels through the C API.
#include <future>
#include <numeric>

#include "tests/c/support.hpp"
#include "tests/runtime/support/samples.hpp"

namespace troika::test {
namespace {

// Each version sets out[i] = FACTOR * i + offset + ONE, by way of shared memory.

constexpr const char* ramp_cuda = R"(
__constant__ float table[4];
extern "C" __global__ void ramp(float* out, float offset) {
  extern __shared__ float shared[];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  shared[threadIdx.x] = FACTOR * index + offset + ONE + FROM_OPTION * table[0];
  out[index] = shared[threadIdx.x];
})";

constexpr const char* ramp_opencl = R"(
__kernel void ramp(__global float* out, float offset, __local float* shared) {
  shared[get_local_id(0)] = FACTOR * get_global_id(0) + offset + ONE + FROM_OPTION;
  out[get_global_id(0)] = shared[get_local_id(0)];
})";

int ramp_cpu(const troika_block* block, void* const* arguments, void* factor) {
  const float offset = *static_cast<const float*>(arguments[1]);
  if (offset < 0 || block->shared_bytes != block->size.x * sizeof(float)) return 42;
  auto* shared = static_cast<float*>(block->shared);
  for (int64_t thread = 0; thread < block->size.x; ++thread) {
    const int64_t index = block->index.x * block->size.x + thread;
    shared[thread] = *static_cast<const float*>(factor) * static_cast<float>(index) + offset + 1;
    static_cast<float*>(arguments[0])[index] = shared[thread];
  }
  return 0;
}

class CProgram : public CDeviceTest {
 protected:
  CProgram() {
    source.name = "ramp source";
    source.cuda = ramp_cuda;
    source.opencl = ramp_opencl;
    source.cpu_kernel_count = 1;
    source.cpu_kernels = &cpu_kernel;
    source.define_count = 2;
    source.defines = defines;
    source.cuda_option_count = source.opencl_option_count = 1;
    source.cuda_options = source.opencl_options = &option;
    launch.grid.x = 2;
    launch.block.x = 3;
    launch.shared_bytes = 3 * sizeof(float);
  }

  troika_program* program() { return make(troika_program_release, troika_program_create, c_device, &source); }
  troika_kernel* kernel() {
    return make(troika_kernel_release, troika_program_get_kernel, program(), "ramp");
  }

  troika_status ramp(const troika_argument& out, float offset) {
    const troika_argument arguments[] = {out, {TROIKA_ARGUMENT_VALUE, &offset, sizeof offset}};
    return troika_queue_launch(c_queue, kernel(), &launch, 2, arguments);
  }

  float factor = 10;
  const char* defines[2] = {"FACTOR=10", "ONE"};
  const char* option = "-DFROM_OPTION=0";
  troika_parameter parameters[2] = {{TROIKA_ARGUMENT_BUFFER, 0}, {TROIKA_ARGUMENT_VALUE, sizeof(float)}};
  troika_cpu_kernel cpu_kernel{"ramp", ramp_cpu, 2, parameters, &factor};
  troika_program_source source = defaults(troika_program_source_init);
  troika_launch launch = defaults(troika_launch_init);
};
TROIKA_ON_EVERY_DEVICE(CProgram);

TEST_P(CProgram, Launches) {
  troika_array* out = upload(Floats(7, -1), {7});
  TROIKA_EXPECT_OK(ramp({TROIKA_ARGUMENT_BUFFER, buffer_of(out), 0}, 2));
  EXPECT_EQ(download(out), (Floats{3, 13, 23, 33, 43, 53, -1}));
}

TEST_P(CProgram, TakesAPinnedBuffer) {
  if (!device().info().maps_host_memory) GTEST_SKIP() << "this device does not map host memory";
  troika_pinned_buffer* pinned =
      make(troika_pinned_buffer_release, troika_pinned_buffer_create, c_device, 24);
  TROIKA_EXPECT_OK(ramp({TROIKA_ARGUMENT_PINNED_BUFFER, pinned, 0}, 0));
  TROIKA_EXPECT_OK(troika_queue_finish(c_queue));
  void* memory = nullptr;
  size_t bytes = 0;
  ASSERT_EQ(troika_pinned_buffer_get_memory(pinned, &memory, &bytes), TROIKA_OK);
  EXPECT_EQ(static_cast<float*>(memory)[5], 51);
}

TEST_P(CProgram, TakesATensorMap) {
  std::vector<int> values(32);
  std::iota(values.begin(), values.end(), 1);
  troika_array* array = upload(values, {4, 8});
  const int64_t box[] = {4, 8};
  troika_tensor_map* none = nullptr;
  troika_tensor_map_options options = defaults(troika_tensor_map_options_init);
  const auto create = [&] { return troika_tensor_map_create(array, 2, box, &options, &none); };
  options.round_to_tf32 = 1;
  EXPECT_TRUE(refused(create(), "round_to_tf32 needs f32"));
  options.swizzle_bytes = 5;
  EXPECT_TRUE(refused(create(), "swizzle_bytes is 5"));
  options = defaults(troika_tensor_map_options_init);
  ASSERT_EQ(info_of(troika_device_get_info, c_device).has_tensor_maps != 0, device().info().has_tensor_maps);
  if (!device().info().has_tensor_maps) {
    EXPECT_TRUE(returned(create(), TROIKA_ERROR_UNSUPPORTED, "no tensor copy engine"));
    return;
  }

  const std::string text = sample_cuda_text();
  source.cuda = text.c_str();
  troika_kernel* load_box = make(troika_kernel_release, troika_program_get_kernel, program(), "load_box");
  troika_array* out = upload(std::vector<int>(32), {32});
  const int zero = 0;
  const troika_argument arguments[] = {
      {TROIKA_ARGUMENT_TENSOR_MAP,
       make(troika_tensor_map_release, troika_tensor_map_create, array, 2, box, nullptr), 0},
      {TROIKA_ARGUMENT_VALUE, &zero, sizeof zero},
      {TROIKA_ARGUMENT_VALUE, &zero, sizeof zero},
      {TROIKA_ARGUMENT_BUFFER, buffer_of(out), 0}};
  TROIKA_EXPECT_OK(troika_queue_launch(c_queue, load_box, nullptr, 4, arguments));
  EXPECT_EQ(download<int>(out), values);
}

TEST_P(CProgram, DescribesItsCode) {
  const troika_kernel_info info = info_of(troika_kernel_get_info, kernel());
  EXPECT_STREQ(info.name, "ramp");
  EXPECT_GE(info.max_block_threads, 3);
  troika_program* built = program();
  size_t bytes = 1;
  TROIKA_EXPECT_OK(troika_program_get_binary(built, nullptr, 0, &bytes));
  if (device().backend() == Backend::cpu) {
    EXPECT_EQ(bytes, 0U);
    EXPECT_EQ(info.registers, -1);
    EXPECT_FALSE(info_of(troika_program_get_info, built).from_cache);
    return;
  }
  std::vector<char> code(bytes);
  EXPECT_TRUE(refused(troika_program_get_binary(built, code.data(), bytes - 1, &bytes), "`capacity`"));
  TROIKA_EXPECT_OK(troika_program_get_binary(built, code.data(), code.size(), &bytes));
  EXPECT_NE(code, std::vector<char>(bytes));
  if (device().backend() != Backend::cuda) return;

  source.cuda = nullptr;
  source.cuda_binary = code.data();
  source.cuda_binary_bytes = code.size();
  troika_buffer* table = make(troika_buffer_release, troika_program_get_variable, program(), "table");
  EXPECT_EQ(info_of(troika_buffer_get_info, table).bytes, 16U);
}

TEST_P(CProgram, RefusesBadLaunches) {
  const troika_argument out{TROIKA_ARGUMENT_BUFFER, buffer_of(upload(Floats(6), {6})), 0};
  EXPECT_TRUE(refused(ramp({0, &factor, 4}, 0), "`arguments[0].kind` is 0"));
  EXPECT_TRUE(refused(ramp({TROIKA_ARGUMENT_BUFFER, nullptr, 0}, 0), "`arguments[0].pointer` is null"));
  EXPECT_TRUE(refused(troika_queue_launch(c_queue, kernel(), &launch, 2, nullptr), "`arguments` is null"));
  EXPECT_TRUE(refused(troika_queue_launch(c_queue, kernel(), &launch, SIZE_MAX, &out), "more than 128"));
  launch.block.y = -1;
  EXPECT_TRUE(refused(ramp(out, 0), "3x-1x1"));
}

TEST_P(CProgram, RefusesBadSources) {
  troika_program* none = nullptr;
  const auto create = [&] { return troika_program_create(c_device, &source, &none); };
  if (device().backend() != Backend::cpu) {
    defines[0] = "FACTOR=no_such_name";
    EXPECT_TRUE(returned(create(), TROIKA_ERROR_COMPILE_FAILED, "no_such_name"));
  }
  defines[1] = nullptr;
  EXPECT_TRUE(refused(create(), "`defines[1]` is null"));
  cpu_kernel.function = nullptr;
  EXPECT_TRUE(refused(create(), "function` is null"));
  parameters[1].bytes = 0;
  EXPECT_TRUE(refused(create(), "`parameters[1]` is a value of 0 bytes"));
  parameters[0].kind = TROIKA_ARGUMENT_TENSOR_MAP;
  EXPECT_TRUE(refused(create(), "`parameters[0]` is a tensor map"));
}

class CCpuProgram : public CProgram {};
TROIKA_ON_BACKEND(CCpuProgram, Backend::cpu);

TEST_P(CCpuProgram, AFailingFunctionReachesTheNextWaitOrACallback) {
  const troika_argument out{TROIKA_ARGUMENT_BUFFER, buffer_of(upload(Floats(6), {6})), 0};
  TROIKA_EXPECT_OK(ramp(out, -1));
  EXPECT_TRUE(returned(troika_queue_finish(c_queue), TROIKA_ERROR_KERNEL_FAILED, "returned 42"));
  TROIKA_EXPECT_OK(troika_queue_finish(c_queue));

  TROIKA_EXPECT_OK(ramp(out, -1));
  std::promise<std::string> outcome;
  std::future<std::string> told = outcome.get_future();
  const auto callback = [](troika_status status, const char* message, void* promise) {
    auto mine_now = std::move(*static_cast<std::promise<std::string>*>(promise));
    mine_now.set_value(status == TROIKA_ERROR_KERNEL_FAILED ? message : "another status");
  };
  troika_event* event = make(troika_event_release, troika_queue_record, c_queue);
  ASSERT_EQ(troika_event_on_done(event, callback, &outcome), TROIKA_OK);
  EXPECT_NE(told.get().find("returned 42"), std::string::npos);
  EXPECT_TRUE(returned(troika_queue_finish(c_queue), TROIKA_ERROR_KERNEL_FAILED, "returned 42"));
}

}  // namespace
}  // namespace troika::test
