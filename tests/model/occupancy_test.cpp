#include "troika/occupancy.hpp"

#include <gmock/gmock.h>

#include "tests/cli/command.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

using testing::HasSubstr;

TEST(Architecture, GivesThePublishedFigures) {
  const Architecture g80 = architecture_named("g80");
  EXPECT_EQ(g80.resident_threads(), 12288);
  EXPECT_NEAR(g80.peak_flops(Type::f32), 581e9, 0.5e9);
  EXPECT_EQ(g80.peak_flops(Type::f64), 0);

  const Architecture gt200 = architecture_named("gt200");
  EXPECT_EQ(gt200.resident_threads(), 30720);
  EXPECT_NEAR(gt200.peak_flops(Type::f32), 933e9, 0.5e9);
  EXPECT_NEAR(gt200.peak_flops(Type::f64), 77.8e9, 0.05e9);

  const Architecture fermi = architecture_named("fermi");
  EXPECT_EQ(occupancy(fermi, {.threads = 256}).warps, 48);
  EXPECT_EQ(occupancy(fermi, {.threads = 32}).blocks, 8);
  EXPECT_EQ(occupancy(fermi, {.threads = 32}).limit, Resource::blocks);

  EXPECT_NEAR(architecture_named("hopper").peak_flops(Type::f32), 67e12, 0.5e12);
}

TEST(Architecture, OfADeviceHasItsOwnCounts) {
  const auto chip =
      architecture_of({.name = "H100 PCIe", .compute_capability = 90, .units = 114, .clock_mhz = 1755});
  ASSERT_TRUE(chip);
  EXPECT_EQ(chip->name, "sm_90");
  EXPECT_EQ(chip->resident_threads(), 114 * 2048);
  EXPECT_NEAR(chip->peak_flops(Type::f32), 51.2e12, 0.05e12);
  EXPECT_FALSE(architecture_of({.kind = DeviceKind::gpu, .units = 60}));
}

TEST(Occupancy, FallsWithOneMoreRegisterOnTheFirstChips) {
  const Architecture g80 = architecture_named("g80");
  EXPECT_EQ(occupancy(g80, {256, 10}).blocks, 3);
  const Occupancy fewer = occupancy(g80, {256, 11});
  EXPECT_EQ(fewer.blocks, 2);
  EXPECT_EQ(fewer.threads, 512);
  EXPECT_DOUBLE_EQ(fewer.fraction, 2.0 / 3);
  EXPECT_EQ(fewer.limit, Resource::registers);
  // Three warps take the registers of four.
  EXPECT_EQ(occupancy(g80, {96, 16}).blocks, 4);
  EXPECT_EQ(occupancy(architecture_named("gt200"), {512, 16}).blocks, 2);
  EXPECT_EQ(occupancy(architecture_named("gt200"), {512, 17}).blocks, 1);
}

TEST(Occupancy, CountsTheSharedMemoryThatTheDriverReserves) {
  const Architecture hopper = architecture_named("sm_90");
  EXPECT_EQ(occupancy(hopper, {128, 32, 113 << 10}).blocks, 2);
  const Occupancy one = occupancy(hopper, {128, 32, (113 << 10) + 1});
  EXPECT_EQ(one.blocks, 1);
  EXPECT_EQ(one.limit, Resource::shared_memory);
}

TEST(Occupancy, IsZeroForABlockThatCannotBeLaunched) {
  for (const std::string& name : architecture_names()) {
    const Architecture chip = architecture_named(name);
    EXPECT_EQ(occupancy(chip, {chip.max_block_threads + 1}).blocks, 0) << name;
    EXPECT_EQ(occupancy(chip, {32, chip.max_thread_registers + 1}).blocks, 0) << name;
    EXPECT_EQ(occupancy(chip, {32, 0, SIZE_MAX}).blocks, 0) << name;
    EXPECT_EQ(occupancy(chip, {32, chip.max_thread_registers, chip.max_block_shared_bytes}).blocks,
              chip.shared_bytes < 2 * chip.max_block_shared_bytes ? 1 : 2)
        << name;
  }
}

TEST(Occupancy, RefusesNonsense) {
  const Architecture chip = architecture_named("sm_75");
  EXPECT_TRUE(refuses("a block has 0 threads", [&] { return occupancy(chip, {}); }));
  EXPECT_TRUE(refuses("-1 registers", [&] { return occupancy(chip, {32, -1}); }));
  EXPECT_TRUE(refuses("must be at least 1", [] { return occupancy(Architecture{}, {32}); }));
  EXPECT_TRUE(refuses("choose from g80, sm_10", [] { return architecture_named(""); }));
  EXPECT_TRUE(refuses("only f32 and f64", [&] { return chip.peak_flops(Type::u8); }));
}

TEST(OccupancyCommand, PrintsTheChipAndTheLimit) {
  const Folder folder;
  const Outcome outcome = run_troika(folder, "occupancy --arch g80 --block 256 --registers 11 --shared 4096");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const char* words :
       {"12288", "581 GFLOP/s", "2 a multiprocessor", "16 of 24 (66.7%)", "by          registers"}) {
    EXPECT_THAT(outcome.out, HasSubstr(words));
  }
  EXPECT_THAT(run_troika(folder, "occupancy --arch gt200").out, HasSubstr("77.8 GFLOP/s"));
  EXPECT_TRUE(fails(run_troika(folder, "occupancy --arch sm_1"), 2, "not a known architecture"));
  EXPECT_TRUE(
      fails(run_troika(folder, "occupancy --arch g80 --block x"), 2, "--block must be a whole number"));
  EXPECT_TRUE(fails(run_troika(folder, "occupancy --arch g80 --registers 3"), 2, "--block"));
  EXPECT_NE(run_troika(folder, "occupancy -b cpu --block 32").err.find("name one with --arch"),
            std::string::npos);
}

}  // namespace
}  // namespace troika::test
