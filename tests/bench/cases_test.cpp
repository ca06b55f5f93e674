#include "bench/compare/cases.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "bench/compare/measure.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "troika/convolve.hpp"
#include "troika/copy.hpp"
#include "troika/matmul.hpp"

namespace troika::compare {
namespace {

using test::refuses;

TEST(CaseNames, GiveShapesAndWork) {
  const Case matmul = parse_case("matmul/f32-30x20x10");
  EXPECT_EQ(matmul.kernel, "matmul");
  EXPECT_EQ(matmul.name, "f32-30x20x10");
  EXPECT_EQ(matmul.output_shape, Shape(30, 20));
  EXPECT_EQ(matmul.work.flops, 2 * 30 * 20 * 10);
  EXPECT_EQ(matmul.work.bytes, 4 * (300 + 200 + 600));

  EXPECT_EQ(parse_case("matmul/f32-64").work.flops, 2 * 64 * 64 * 64);
  EXPECT_EQ(parse_case("matmul/bf16-4x5x6-batch3-tn").output_shape, Shape(3, 4, 5));
  EXPECT_EQ(parse_case("matmul/bf16-4x5x6-batch3-tn").work.bytes, 2 * 3 * (24 + 30 + 20));
  EXPECT_EQ(parse_case("matmul/tf32-8").precision, Precision::tf32);
  EXPECT_EQ(parse_case("reduce/sum-f32-2^28").work.bytes, 0x1p30 + 4);
  EXPECT_EQ(parse_case("convolve/f32-3x5-40x50").output_shape, Shape(50, 40));
  EXPECT_EQ(parse_case("convolve/u8x3-separable5-40x50-offset1").output_shape, Shape(50, 40, 3));
  EXPECT_EQ(parse_case("convolve/u16x2-separable5-10").work.bytes, 2 * 2 * 200);
  EXPECT_EQ(parse_case("reduce/argmax-u8-4x5x6-axis1").output_shape, Shape(4, 6));
  EXPECT_EQ(parse_case("reduce/dot-f64-4x5-axis0").work.bytes, 8 * (20 + 20 + 5));
  EXPECT_EQ(parse_case("convolve/f32-3x5-40").work.flops, 2 * 15 * 40 * 40);
  EXPECT_EQ(parse_case("fft/c32-1024-batch7").work.bytes, 16 * 1024 * 7);
  EXPECT_EQ(parse_case("fft/c32-4x8x16").output_shape, Shape(1, 4, 8, 16));
  EXPECT_EQ(parse_case("fft/r64-6x9-batch2").output_shape, Shape(2, 6, 5));
  EXPECT_EQ(parse_case("fft/r64-6x9-batch2").work.bytes, 8 * 108 + 16 * 60);
  EXPECT_EQ(parse_case("fft/filter-c32-1000-batch7").work.bytes, 8 * 1000 * (7 + 1 + 7));
  EXPECT_EQ(parse_case("scan/i32-2^28").work.bytes, 0x1p31);
  EXPECT_EQ(parse_case("sort/f32-3x5-descending-indices").work.bytes, 15 * (4 + 8));
  EXPECT_EQ(parse_case("random/normal-f64-9").work.bytes, 72);
}

TEST(CaseNames, AreRefusedWithTheRightForm) {
  for (const char* name : {"matmul", "matmul/", "matmul/i32-8", "matmul/f32-0", "matmul/f32-4x4",
                           "matmul/f32-8k", "matmul/f32-2^63", "matmul/f32-99999999999999999999",
                           "matmul/f32-8-batch0", "matmul/f32-8-tx", "matmul/f32-8-tn-nt"}) {
    EXPECT_TRUE(refuses("TYPE-MxNxK", [&] { return parse_case(name); })) << name;
  }
  for (const char* name : {"reduce/offset1", "reduce/median-f32-8", "reduce/max-c32-8", "reduce/sum-i8-8",
                           "reduce/sum-f32-8x8-axis2", "reduce/sum-f32-8-offset1-axis0"}) {
    EXPECT_TRUE(refuses("OP-TYPE", [&] { return parse_case(name); })) << name;
  }
  for (const char* name : {"convolve/i32-3x3-8", "convolve/u8x-3x3-8", "convolve/u8x0-3x3-8",
                           "convolve/u8-3-8", "convolve/u8-separable-8", "convolve/u8-3x3-8x8x8"}) {
    EXPECT_TRUE(refuses("WIDTHxHEIGHT", [&] { return parse_case(name); })) << name;
  }
  for (const char* name : {"fft/c32", "fft/f32-8", "fft/c32-2x2x2x2", "fft/c32-8-batch0", "fft/filter",
                           "fft/filter-r32-8", "fft/filter-c32-8x8"}) {
    EXPECT_TRUE(refuses("TYPE-N[xN[xN]]", [&] { return parse_case(name); })) << name;
  }
  for (const char* name : {"scan/exclusive", "scan/u8-8", "scan/f32-8-axis1", "scan/f32-8-exclusive-axis0",
                           "sort/indices", "sort/u16-8", "sort/u32-8-indices-descending"}) {
    EXPECT_TRUE(refuses("TYPE-N[xN]...", [&] { return parse_case(name); })) << name;
  }
  for (const char* name :
       {"random/f32-8", "random/bits-f32-8", "random/normal-i32-8", "random/bits-u8-2x2"}) {
    EXPECT_TRUE(refuses("uniform-TYPE-N", [&] { return parse_case(name); })) << name;
  }
  EXPECT_TRUE(refuses("matmul, reduce, fft, convolve", [] { return parse_case("blur/f32-8"); }));
}

std::string selected(const Selection& selection) {
  std::string names;
  for (const Case& subject : select_cases(selection)) names += subject.kernel + "/" + subject.name + " ";
  return names;
}

TEST(CaseNames, AreSelectedByKernelTypeAndSize) {
  EXPECT_EQ(selected({}),
            "matmul/f32-4096 reduce/sum-f32-2^27 fft/c32-1024-batch32768 convolve/f32-7x7-8192 ");
  EXPECT_EQ(selected({.names = {"all"}}),
            "matmul/f32-4096 reduce/sum-f32-2^27 fft/c32-1024-batch32768 convolve/f32-7x7-8192 "
            "scan/f32-2^26 sort/u32-2^25 random/uniform-f32-2^27 sparse/spmv-f32-laplace2d-2048 "
            "sparse/cg-f32-laplace3d-64 elementwise/add-f32-2^26 histogram/u8-2^27 take/f32-2^20x64 ");
  EXPECT_EQ(selected({.names = {"all", "fft/r32-8"}, .types = {"u32"}, .sizes = {9}}),
            "scan/u32-9 sort/u32-9 fft/r32-8 ");
  EXPECT_EQ(selected({.names = {"fft", "matmul", "fft"}, .types = {"f64"}}),
            "fft/c64-1024-batch32768 matmul/f64-4096 ");
  EXPECT_EQ(selected({.types = {"u8"}, .sizes = {9}}), "reduce/sum-u8-9 convolve/u8-7x7-9 ");
  EXPECT_EQ(selected({.names = {"matmul/TYPE-Nx3xN-tn", "fft/r32-8"}, .sizes = {5, 65536}}),
            "matmul/f32-5x3x5-tn matmul/f32-2^16x3x2^16-tn fft/r32-8 ");

  const std::vector<Case> sweep = select_cases({.names = {"matmul/f32-64", "matmul"}, .sweep = true});
  ASSERT_EQ(sweep.size(), 8U);
  EXPECT_EQ(sweep[0].series, "f32-N");
  EXPECT_EQ(sweep[7].size, 4096);

  EXPECT_TRUE(refuses("no kernel 'blur'", [] { return selected({.names = {"blur"}}); }));
  EXPECT_TRUE(refuses("no case 'u8-4096'", [] { return selected({.names = {"matmul"}, .types = {"u8"}}); }));
  EXPECT_TRUE(refuses("the type 'f33'", [] { return selected({.types = {"f32", "f33"}}); }));
  EXPECT_TRUE(refuses("no default kernel has the type 'u32'", [] { return selected({.types = {"u32"}}); }));
  EXPECT_TRUE(
      refuses("no kernel has the type 'f33'", [] { return selected({.names = {"all"}, .types = {"f33"}}); }));
  EXPECT_TRUE(refuses("no kernel has the type 'f33'",
                      [] { return selected({.names = {"all", "matmul/f32-8"}, .types = {"f33"}}); }));
  EXPECT_TRUE(refuses("takes a size", [] { return selected({.names = {"matmul/f32-8"}, .sizes = {4}}); }));
  EXPECT_TRUE(
      refuses("takes a type", [] { return selected({.names = {"matmul/f32-8"}, .types = {"f64"}}); }));
}

TEST(CaseNames, SizesAreListsAndRanges) {
  EXPECT_EQ(parse_size_list("7,2^4,3..20,2^2..2^6:4"),
            (std::vector<std::int64_t>{7, 16, 3, 6, 12, 20, 4, 16, 64}));
  EXPECT_EQ(parse_size_list("2^61..9223372036854775807").size(), 3U);
  for (const char* list : {"", "0", "4,", "8..4", "4..", "..4", "1..8:1", "1..8:2:2", "4:2", "4x4", "1e3"}) {
    EXPECT_TRUE(refuses("rising range", [&] { return parse_size_list(list); })) << list;
  }
}

constexpr std::array small_cases{
    "matmul/f32-33x20x17",      "reduce/sum-f32-10001",  "convolve/f32-4x3-37x50",
    "fft/c32-64-batch5",        "fft/c32-4x8x16-batch2", "fft/r32-6x35",
    "fft/filter-c32-60-batch3", "scan/f32-301",          "random/normal-f32-10001"};

using CaseCheck = test::DeviceTest;
TROIKA_ON_EVERY_DEVICE(CaseCheck);

TEST_P(CaseCheck, PassesTheKernelsAndFailsASmallErrorInTheLastValue) {
  for (const char* name : small_cases) {
    const Case subject = parse_case(name);
    const Data data = subject.make_data();
    const Operands operands = make_operands(queue(), subject, data);
    const Call call = [&] { subject.run(queue(), operands); };
    EXPECT_LE(check(queue(), call, operands.output, data.expected), subject.error_bound) << name;

    std::array<float, 1> last{};
    const std::size_t offset = operands.output.size_bytes() - sizeof last;
    queue().download(operands.output.buffer(), last, offset);
    last[0] += 0.01F;
    queue().upload(last, operands.output.buffer(), offset);
    EXPECT_GT(error_of(queue(), operands.output, data.expected), subject.error_bound) << name;
  }
}

/// The error of `run` in place of the case's own, after a correct run has left its result in the output.
double error_with(const Case& subject, const decltype(Case::run)& run) {
  const Queue queue{open_device("cpu")};
  const Data data = subject.make_data();
  const Operands operands = make_operands(queue, subject, data);
  subject.run(queue, operands);
  return check(queue, [&] { run(queue, operands); }, operands.output, data.expected);
}

TEST(WrongKernel, ThatDoesNothingIsCaught) {
  for (const char* name : small_cases) {
    EXPECT_EQ(error_with(parse_case(name), [](const Queue&, const Operands&) {}), INFINITY) << name;
  }
}

TEST(WrongKernel, ThatReadsTheWrongElementsIsCaughtInEveryType) {
  // The longer inputs repeat their random values, and the check must see through that.
  for (const char* name :
       {"reduce/sum-u8-600011-offset3", "reduce/mean-i32-7x300007-axis1", "reduce/var-f32-10001",
        "reduce/var-f64-50x3x40-axis1", "reduce/norm-bf16-301x70-axis0", "reduce/min-f16-30x70-axis1",
        "reduce/max-i64-30x70-axis0", "reduce/argmin-u8-9x1000-axis1", "reduce/argmax-f32-600011",
        "reduce/dot-f16-10001", "reduce/dot-c32-30x70-axis1-offset1", "reduce/mean-c64-10001",
        "convolve/u8x3-separable15-60x50-offset1", "convolve/u16-4x5-600x500", "convolve/f64x2-3x3-20",
        "fft/c64-101-batch3", "fft/r64-5x12"}) {
    const Case subject = parse_case(name);
    const auto two_elements_late = [&](const Queue& queue, Operands operands) {
      const Array given = operands.inputs[0];
      const Buffer moved{queue.device(), given.buffer().size()};
      const std::size_t size = size_of(given.type());
      queue.fill(moved, 0);
      queue.copy(given.buffer(), moved, {.row_bytes = moved.size() - 2 * size, .source_offset = 2 * size});
      operands.inputs[0] = Array{moved, given.type(), given.shape(), given.strides(), given.offset()};
      subject.run(queue, operands);
    };
    EXPECT_LE(error_with(subject, subject.run), subject.error_bound) << name;
    EXPECT_GT(error_with(subject, two_elements_late), subject.error_bound) << name;
    EXPECT_EQ(error_with(subject, [](const Queue&, const Operands&) {}), INFINITY) << name;
  }
}

TEST(WrongKernel, ThatSwapsOrRepeatsTheLastElementsIsCaught) {
  for (const char* name : {"scan/i32-600011", "scan/u64-5x7x9-axis1-exclusive", "scan/f64-30x70-axis0",
                           "sort/u32-10001", "sort/f32-9x100-descending", "sort/i64-1000-indices",
                           "sort/f64-3x50-descending-indices", "sort/i32-99", "sort/u64-99",
                           "random/bits-u8-1000", "random/integers-i64-1000", "random/uniform-f64-10001"}) {
    const Case subject = parse_case(name);
    EXPECT_LE(error_with(subject, subject.run), subject.error_bound) << name;
    EXPECT_GT(error_with(subject, [](const Queue&, const Operands&) {}), subject.error_bound) << name;
    for (const bool swaps : {false, true}) {
      const auto spoil = [&](const Queue& queue, const Operands& operands) {
        subject.run(queue, operands);
        const std::int64_t count = operands.output.size();
        const Array last_two = operands.output.reshaped({count}).sliced(0, count - 2, count);
        copy(queue, swaps ? last_two.flipped(0) : last_two.selected(0, 0), last_two);
      };
      EXPECT_GT(error_with(subject, spoil), subject.error_bound) << name;
    }
  }
}

TEST(WrongKernel, OfAnotherGeneratorIsHeldToTheDistribution) {
  const Queue queue{open_device("cpu")};
  const Case subject = parse_case("random/uniform-f32-100000");
  const Data data = subject.make_data();
  const Array output{queue.device(), subject.output_type, subject.output_shape};
  const auto error_below = [&](double high) {
    return check(
        queue, [&] { random_uniform(queue, output, {.high = high}); }, output, *data.of_other_generators);
  };
  EXPECT_EQ(error_below(1), 0);
  EXPECT_GT(error_below(0.9), 0);
  EXPECT_GT(error_below(1.01), 0);
}

TEST(WrongKernel, ThatLeavesOneUnsampledElementIsCaught) {
  const Case subject = parse_case("convolve/f32-3x3-1100");
  constexpr std::int64_t position = 1000 * 1100 + 123;
  ASSERT_EQ(std::ranges::count(subject.make_data().expected.positions, position), 0);
  EXPECT_LE(error_with(subject, subject.run), subject.error_bound);
  const auto leave_one = [&](const Queue& queue, const Operands& operands) {
    subject.run(queue, operands);
    queue.fill(operands.output.buffer(), 0xFF, position * sizeof(float), sizeof(float));
  };
  EXPECT_EQ(error_with(subject, leave_one), INFINITY);
}

TEST(WrongKernel, WithAnotherBorderIsCaught) {
  const Case subject = parse_case("convolve/f32-5x5-500");
  const auto reflect = [](const Queue& queue, const Operands& operands) {
    const std::vector<float> weights = queue.download<float>(operands.inputs[1]);
    convolve(queue, operands.inputs[0], Filter{{weights.begin(), weights.end()}, {5, 5}}, operands.output);
  };
  EXPECT_GT(error_with(subject, reflect), subject.error_bound);
}

TEST(WrongKernel, ThatDropsOneStepOfKIsCaughtInEveryType) {
  const auto drop_eight = [](const Queue& queue, const Operands& operands) {
    matmul(queue, operands.inputs[0].sliced(-1, 8, 4096), operands.inputs[1].sliced(-2, 8, 4096),
           operands.output);
  };
  for (const char* name :
       {"matmul/f16-70x20x4096-tn", "matmul/bf16-20x70x4096-nt", "matmul/tf32-20x20x4096-tt",
        "matmul/f32-20x20x4096", "matmul/f64-9x20x4096-batch8"}) {
    const Case subject = parse_case(name);
    EXPECT_LE(error_with(subject, subject.run), subject.error_bound) << name;
    EXPECT_GT(error_with(subject, drop_eight), subject.error_bound) << name;
  }
}

TEST(WrongKernel, WithTf32PrecisionIsCaught) {
  const Case subject = parse_case("matmul/f32-16x16x4096");
  const auto in_tf32 = [](const Queue& queue, const Operands& operands) {
    std::vector<float> a = queue.download<float>(operands.inputs[0]);
    for (float& value : a)
      value = std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + 0x1000) & ~0x1FFFU);
    matmul(queue, queue.upload(a, operands.inputs[0].shape()), operands.inputs[1], operands.output);
  };
  EXPECT_GT(error_with(subject, in_tf32), subject.error_bound);
}

}  // namespace
}  // namespace troika::compare
