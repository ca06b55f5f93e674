// Occupancy, work and predictions, held against published figures and the C++ API.
#include <array>
#include <cmath>
#include <cstring>

#include "tests/c/support.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "troika/occupancy.hpp"
#include "troika/predict.hpp"

namespace troika::test {
namespace {

template <typename Struct>
Struct sized() {
  Struct value{};
  value.struct_size = sizeof value;
  return value;
}

troika_architecture named(const char* name) {
  auto chip = sized<troika_architecture>();
  TROIKA_EXPECT_OK(troika_architecture_named(name, &chip));
  return chip;
}

class CModel : public CDeviceTest {
  ScopedVariable no_profiles_{"TROIKA_PROFILE_FILE", "off"};
};
TROIKA_ON_EVERY_DEVICE(CModel);

TEST(COccupancy, GivesThePublishedFigures) {
  const troika_architecture g80 = named("g80");
  int64_t threads = 0;
  double flops = 0;
  TROIKA_EXPECT_OK(troika_architecture_get_resident_threads(&g80, &threads));
  TROIKA_EXPECT_OK(troika_architecture_get_peak_flops(&g80, TROIKA_TYPE_F32, &flops));
  EXPECT_EQ(threads, 12'288);
  EXPECT_NEAR(flops, 581e9, 1e9);
  EXPECT_EQ(g80.card, architecture_named("g80").card);

  const troika_architecture fermi = named("fermi");
  auto held = sized<troika_occupancy>();
  TROIKA_EXPECT_OK(troika_block_occupancy(&fermi, 64, 0, 0, &held));
  EXPECT_EQ(held.blocks, 8);
  EXPECT_EQ(held.warps, 16);
  EXPECT_EQ(held.threads, 512);
  EXPECT_DOUBLE_EQ(held.fraction, 1.0 / 3);
  EXPECT_EQ(held.limit, TROIKA_RESOURCE_BLOCKS);
  EXPECT_EQ(held.blocks_by_warps, 24);
  EXPECT_EQ(held.blocks_by_registers, -1);
  EXPECT_EQ(held.blocks_by_shared_memory, -1);
}

TEST(COccupancy, AgreesWithCppOnEveryArchitecture) {
  for (const std::string& name : architecture_names()) {
    const troika_architecture chip = named(name.c_str());
    for (const BlockUsage block : {BlockUsage{96, 37, 100}, {256, 10, 9000}, {512, 8, 0}}) {
      const Occupancy expected = occupancy(architecture_named(name), block);
      auto held = sized<troika_occupancy>();
      TROIKA_EXPECT_OK(
          troika_block_occupancy(&chip, block.threads, block.registers, block.shared_bytes, &held));
      EXPECT_EQ(held.blocks, expected.blocks) << name;
      EXPECT_EQ(held.limit, static_cast<int>(expected.limit)) << name;
      EXPECT_EQ(held.blocks_by_registers, expected.blocks_by_registers) << name;
      EXPECT_EQ(held.blocks_by_shared_memory, expected.blocks_by_shared_memory.value_or(-1)) << name;
    }
  }
}

TEST(COccupancy, RefusesWhatIsNoArchitecture) {
  troika_architecture chip;
  TROIKA_EXPECT_OK(troika_architecture_init(&chip, sizeof chip));
  EXPECT_EQ(chip.warp_width, 32);
  auto held = sized<troika_occupancy>();
  EXPECT_TRUE(refused(troika_block_occupancy(&chip, 64, 0, 0, &held), "troika_block_occupancy"));
  EXPECT_TRUE(refused(troika_block_occupancy(nullptr, 64, 0, 0, &held), "`architecture` is null"));
  EXPECT_TRUE(refused(troika_architecture_named("voodoo", &chip), "sm_90"));
  chip = named("hopper");
  EXPECT_TRUE(refused(troika_block_occupancy(&chip, 64, 0, 0, nullptr), "`result` is null"));
  std::memset(chip.name, 'x', sizeof chip.name);
  EXPECT_TRUE(refused(troika_block_occupancy(&chip, 64, 0, 0, &held), "`name` has no terminating zero"));
}

TEST_P(CModel, KnowsTheArchitecturesOfGpusOnly) {
  const char* first = nullptr;
  TROIKA_EXPECT_OK(
      troika_string_list_get_item(make(troika_string_list_release, troika_architecture_names), 0, &first));
  EXPECT_EQ(first, architecture_names().front());

  auto chip = sized<troika_architecture>();
  const troika_status status = troika_architecture_of(c_device, &chip);
  if (!architecture_of(device().info())) {
    EXPECT_TRUE(returned(status, TROIKA_ERROR_UNSUPPORTED, "not a GPU of a known architecture"));
    return;
  }
  TROIKA_EXPECT_OK(status);
  EXPECT_EQ(chip.multiprocessors, device().info().units);
}

TEST_P(CModel, GivesTheOccupancyOfAKernelOnCuda) {
  if (device().backend() == Backend::opencl) GTEST_SKIP() << "only some drivers count a kernel's registers";
  const troika_cpu_kernel cpu{"nothing", [](const troika_block*, void* const*, void*) { return 0; }, 0,
                              nullptr, nullptr};
  auto source = defaults(troika_program_source_init);
  source.cuda = R"(extern "C" __global__ void nothing() {})";
  source.cpu_kernel_count = 1;
  source.cpu_kernels = &cpu;
  troika_program* program = nullptr;
  if (troika_program_create(c_device, &source, &program) == TROIKA_ERROR_UNAVAILABLE) {
    GTEST_SKIP() << troika_last_error();
  }
  const troika_kernel* kernel = make(troika_kernel_release, troika_program_get_kernel, program, "nothing");
  troika_program_release(program);

  auto launch = defaults(troika_launch_init);
  launch.block.x = 256;
  auto held = sized<troika_occupancy>();
  const troika_status status = troika_kernel_occupancy(kernel, &launch, &held);
  if (!architecture_of(device().info())) {
    EXPECT_TRUE(returned(status, TROIKA_ERROR_UNSUPPORTED, "not a GPU of a known architecture"));
    return;
  }
  TROIKA_EXPECT_OK(status);
  EXPECT_EQ(held.fraction, 1);
  EXPECT_EQ(held.threads, 256 * held.blocks);
}

TEST_P(CModel, StatesAndPredictsEachOperationAsCppDoes) {
  const troika_profile* profile = make(troika_profile_release, troika_profile_of, c_device);
  auto options = defaults(troika_predict_options_init);
  options.startup = 0;
  options.calls = 3;
  auto work = sized<troika_work>();
  const auto expect_same = [&](troika_status status, const Work& expected) {
    SCOPED_TRACE(expected.kernel);
    TROIKA_EXPECT_OK(status);
    EXPECT_EQ(work.flops, expected.flops);
    EXPECT_EQ(work.bytes, expected.bytes);
    EXPECT_EQ(work.kernel, expected.kernel);
    auto found = sized<troika_prediction>();
    TROIKA_EXPECT_OK(troika_predict(profile, &work, &options, &found));
    const Prediction predicted =
        predict(profile_of(device().info()), expected, {.startup = false, .calls = 3});
    EXPECT_EQ(found.seconds, predicted.seconds);
    EXPECT_EQ(found.transfer_seconds, predicted.transfer_seconds);
    EXPECT_EQ(found.memory_seconds, predicted.memory_seconds);
    EXPECT_EQ(found.bottleneck, static_cast<int>(predicted.bottleneck));
    EXPECT_STREQ(found.obstacle, "");
  };

  const std::array<int64_t, 2> wide{300, 500};
  const std::array<int64_t, 2> tall{500, 70};
  expect_same(
      troika_matmul_work(TROIKA_TYPE_F32, 2, wide.data(), 2, tall.data(), TROIKA_PRECISION_TF32, &work),
      matmul_work(Type::f32, {300, 500}, {500, 70}, Precision::tf32));
  EXPECT_EQ(work.flops, 2.0 * 300 * 500 * 70);
  expect_same(troika_reduce_work(TROIKA_REDUCE_NORM, TROIKA_TYPE_F16, 2, wide.data(), 0, &work),
              reduce_work(ReduceOp::norm, Type::f16, {300, 500}, 0));
  expect_same(troika_dot_work(TROIKA_TYPE_F32, 2, wide.data(), TROIKA_ALL_AXES, &work),
              dot_work(Type::f32, {300, 500}));
  auto columns = defaults(troika_fft_options_init);
  columns.axis_count = 1;
  expect_same(troika_fft_work(TROIKA_TYPE_F32, 2, wide.data(), &columns, &work),
              fft_work(Type::f32, {300, 500}, {.axes = {0}}));
  expect_same(troika_spectral_filter_work(TROIKA_TYPE_C32, 2, wide.data(), nullptr, &work),
              spectral_filter_work(Type::c32, {300, 500}));
  const troika_filter* box = make(troika_filter_release, troika_filter_box, 5);
  expect_same(troika_convolve_work(TROIKA_TYPE_U8, 2, wide.data(), box, &work),
              convolve_work(Type::u8, {300, 500}, Filter::box(5)));
  expect_same(troika_scan_work(TROIKA_TYPE_U8, 2, wide.data(), TROIKA_TYPE_U64, &work),
              scan_work(Type::u8, {300, 500}));
  expect_same(troika_sort_work(TROIKA_TYPE_F64, 2, wide.data(), 0, &work),
              sort_work(Type::f64, {300, 500}, 0));
  expect_same(troika_sort_pairs_work(TROIKA_TYPE_U32, 2, wide.data(), -1, TROIKA_TYPE_C64, &work),
              sort_work(Type::u32, {300, 500}, -1, Type::c64));
  expect_same(troika_argsort_work(TROIKA_TYPE_I32, 2, wide.data(), 0, &work),
              argsort_work(Type::i32, {300, 500}, 0));
  expect_same(troika_random_work(TROIKA_DISTRIBUTION_NORMAL, TROIKA_TYPE_F32, 2, wide.data(), &work),
              random_work(Distribution::normal, Type::f32, {300, 500}));

  const troika_device_model model = info_of(troika_profile_get_model, profile);
  EXPECT_EQ(model.speed, model_of(profile_of(device().info())).speed);
  EXPECT_EQ(model.multiprocessors, device().info().units);
  EXPECT_FALSE(model.is_measured);
}

TEST_P(CModel, ChoosesADeviceOrSaysWhyNoneWillDo) {
  const troika_profile* profile = make(troika_profile_release, troika_profile_of, c_device);
  const std::array profiles{profile, profile};
  auto work = defaults(troika_work_init);
  work.flops = work.bytes = 1000;
  size_t index = 9;
  TROIKA_EXPECT_OK(troika_choose_profile(profiles.data(), 2, &work, nullptr, &index));
  EXPECT_EQ(index, 0U);
  const troika_device* chosen = make(troika_device_release, troika_choose_device, &work, nullptr);
  EXPECT_STREQ(info_of(troika_device_get_info, chosen).id, "cpu:0");

  work.input_bytes = 1e18;
  auto found = sized<troika_prediction>();
  TROIKA_EXPECT_OK(troika_predict(profile, &work, nullptr, &found));
  EXPECT_TRUE(std::isinf(found.seconds));
  EXPECT_STRNE(found.obstacle, "");
  EXPECT_TRUE(returned(troika_choose_profile(profiles.data(), 2, &work, nullptr, &index),
                       TROIKA_ERROR_UNSUPPORTED, found.obstacle));

  EXPECT_TRUE(refused(troika_choose_profile(nullptr, 0, &work, nullptr, &index), "no profile"));
  EXPECT_TRUE(refused(troika_predict(profile, nullptr, nullptr, &found), "`work` is null"));
  work.type = 99;
  EXPECT_TRUE(refused(troika_predict(profile, &work, nullptr, &found), "`type` is 99"));
}

}  // namespace
}  // namespace troika::test
