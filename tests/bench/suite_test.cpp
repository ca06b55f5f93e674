// Running cases: a user's own kernels, and the built-in ones on a user's data.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "bench/compare/cases.hpp"
#include "bench/compare/given.hpp"
#include "bench/compare/measure.hpp"
#include "bench/compare/run.hpp"
#include "reference/numbers.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "troika/compare.hpp"

namespace troika::compare {
namespace {

using test::refuses;
using testing::HasSubstr;

Options quick(const std::vector<std::string>& devices = {"cpu"}) {
  return {.devices = devices, .seconds = 1e-3, .probe = false};
}

/// A kernel for the CPU alone that should copy `values`, and writes each through `write`.
template <typename T>
CustomCase copying(const std::vector<T>& values, const std::function<void(T*, std::int64_t, T)>& write) {
  const auto copy = [write, count = std::ssize(values)](const Block&, const T* from, T* to) {
    for (std::int64_t i = 0; i < count; ++i) write(to, i, from[i]);
  };
  return {.kernel = "copy",
          .size = std::ssize(values),
          .program = {.cpu = {{"copy", copy}}},
          .inputs = {HostInput{values}},
          .output_type = type_of<T>,
          .output_shape = {values.size()},
          .run =
              [](const Queue& queue, const Program& program, const Operands& arrays) {
                queue.launch(program.kernel("copy"), {}, arrays.inputs[0].buffer(), arrays.output.buffer());
              },
          .reference = [values](std::int64_t index) { return static_cast<double>(values[index]); },
          .checked_values = 64};
}

template <typename T>
CustomCase copying(const std::vector<T>& values) {
  return copying<T>(values, [](T* to, std::int64_t i, T value) { to[i] = value; });
}

Result result_of(const CustomCase& custom, const std::string& device = "cpu") {
  Suite suite;
  suite.add(custom);
  return suite.run(quick({device})).comparisons.at(0).results.at(0);
}

TEST(CompareSuite, ReportsCustomAndBuiltInCasesAlike) {
  Suite suite;
  CustomCase custom = copying(std::vector<float>(100, 2));
  custom.variant = "f32";
  suite.add(custom);
  suite.add_built_in("reduce/max-f32-N", std::array<std::int64_t, 2>{10, 20});
  std::string steps;
  Options options = quick({"cpu", "cpu:0"});
  options.on_progress = [&](const Progress& progress) {
    steps += std::to_string(progress.done) + "/" + std::to_string(progress.total) + " " +
             std::string{progress.step} + " after " + std::to_string(progress.report.comparisons.size()) +
             "; ";
  };

  const Report report = suite.run(options);
  EXPECT_TRUE(passed(report));
  EXPECT_EQ(steps,
            "0/4 ceilings after 0; 1/4 copy f32-100 after 0; 2/4 reduce max-f32-10 after 1; "
            "3/4 reduce max-f32-20 after 2; ");
  const Comparison& copy = report.comparisons.at(0);
  EXPECT_EQ(copy.series, "f32-N");
  EXPECT_EQ(copy.rate, Rate::bytes);
  EXPECT_EQ(copy.work.bytes, 800);
  EXPECT_GT(copy.results.at(0).kernel.median(), 0);
  EXPECT_EQ(copy.results.at(0).first_call.samples.size(), 1U);
}

TEST(CompareSuite, HoldsAKernelToItsToleranceAndDoesNotTimeAWrongOne) {
  CustomCase custom =
      copying<float>({1, -8, 0}, [](float* to, std::int64_t i, float value) { to[i] = value + 1; });
  custom.tolerance = 0.12;
  const Result wrong = result_of(custom);
  EXPECT_EQ(wrong.status, Status::wrong);
  EXPECT_EQ(wrong.error, 0.125);
  EXPECT_TRUE(wrong.kernel.samples.empty() && wrong.first_call.samples.empty());
  custom.tolerance = 0.13;
  EXPECT_EQ(result_of(custom).status, Status::ok);
}

TEST(CompareSuite, FindsOneUnwrittenValueAmongManyThatRightlyLookSo) {
  const auto check_with = []<typename T>(T lookalike) {
    std::vector<T> values(10'000, 7);
    for (int i = 0; i < 30; ++i) values[i * 300] = lookalike;
    EXPECT_EQ(result_of(copying(values)).status, Status::ok);
    const auto all_but_one = [](T* to, std::int64_t i, T value) {
      if (i != 4321) to[i] = value;
    };
    EXPECT_EQ(result_of(copying<T>(values, all_but_one)).status, Status::wrong);
  };
  check_with(std::uint8_t{255});
  check_with(std::int32_t{-1});
  check_with(NAN);
  check_with(double{INFINITY});
}

TEST(CompareSuite, RefusesAnIncompleteCase) {
  const auto add_with = [](const std::function<void(CustomCase&)>& change) {
    CustomCase custom = copying<float>({1});
    change(custom);
    return [custom] { Suite{}.add(custom); };
  };
  EXPECT_TRUE(refuses("`kernel`", add_with([](CustomCase& custom) { custom.kernel = ""; })));
  EXPECT_TRUE(refuses("`size`", add_with([](CustomCase& custom) { custom.size = 0; })));
  EXPECT_TRUE(refuses("`program`", add_with([](CustomCase& custom) { custom.program = {}; })));
  EXPECT_TRUE(refuses("`run`", add_with([](CustomCase& custom) { custom.run = {}; })));
  EXPECT_TRUE(refuses("`reference`", add_with([](CustomCase& custom) { custom.reference = {}; })));
  EXPECT_TRUE(refuses("`tolerance`", add_with([](CustomCase& custom) { custom.tolerance = NAN; })));
  EXPECT_TRUE(refuses("`work`", add_with([](CustomCase& custom) { custom.work.flops = -1; })));
  EXPECT_TRUE(refuses("takes 24 bytes", [] { return HostInput{std::vector<float>(5), {2, 3}}; }));
  Suite suite;
  suite.add_built_in("fft");
  EXPECT_TRUE(refuses("added before", [&] { suite.add_built_in("fft"); }));
}

using CompareRun = test::DeviceTest;
TROIKA_ON_EVERY_DEVICE(CompareRun);

TEST_P(CompareRun, TimesTransfersWhereThereAreAnyAndSkipsAMissingBackend) {
  const bool is_host = device().backend() == Backend::cpu;
  const Report report = run_cases({parse_case("reduce/sum-f32-10001")}, quick({device().info().id}));
  const Result& result = report.comparisons.at(0).results.at(0);
  EXPECT_EQ(result.status, Status::ok) << result.message;
  EXPECT_EQ(result.with_transfers.samples.empty(), is_host);
  EXPECT_EQ(result_of(copying<float>({1}), device().info().id).status,
            is_host ? Status::ok : Status::skipped);
}

TEST(CompareRuns, KeepTheOtherResultsWhenOneThrows) {
  const Case good = parse_case("reduce/sum-f32-100");
  Case lost = good;
  lost.run = [](const Queue&, const Operands&) {
    throw Error{ErrorCode::device_lost, "it fell off the bus"};
  };
  Case without_data = good;
  without_data.make_data = []() -> Data { throw std::bad_alloc{}; };
  const Report report = run_cases({lost, without_data, parse_case("fft/c32-2^45"), good}, quick());

  const auto result = [&](int index) { return report.comparisons.at(index).results.at(0); };
  EXPECT_EQ(result(0).status, Status::failed);
  EXPECT_EQ(result(0).message, "it fell off the bus");
  EXPECT_EQ(result(1).message, "out of memory on the host");
  EXPECT_THAT(result(2).message, HasSubstr("the device has"));
  EXPECT_EQ(result(3).status, Status::ok);
  EXPECT_FALSE(passed(report));
}

HostInput random_given(Type type, const Shape& shape, double low = 0, double high = 200) {
  return {reference::to_bytes(type, reference::random_numbers(type, shape.size(), shape.size(), low, high)),
          type, shape};
}

TEST(CompareGivenData, PassesEachKernelAndFailsItOnOtherData) {
  const HostInput cube = random_given(Type::c32, {6, 10, 3});
  const std::vector cases{
      given_matmul(random_given(Type::f32, {2, 1, 70, 30}), random_given(Type::f32, {3, 30, 40})),
      given_matmul(random_given(Type::c64, {9}), random_given(Type::c64, {2, 9, 5})),
      given_matmul(random_given(Type::f16, {5, 100}, 0, 1), random_given(Type::f16, {100}, 0, 1)),
      given_reduce({random_given(Type::u8, {1000})}, {}),
      given_reduce({random_given(Type::f16, {30, 40})}, {.op = ReduceOp::variance, .axis = -1}),
      given_reduce({random_given(Type::f64, {30, 40})}, {.op = ReduceOp::argmax, .axis = 0}),
      given_reduce({cube, cube}, {}),
      given_fft(cube, {0, 1}),
      given_fft(random_given(Type::c64, {3, 101}), {1}),
      given_convolve(random_given(Type::u8, {40, 50, 3}, 0, 255), Filter::sharpen()),
      given_convolve(random_given(Type::f64, {2, 9, 8, 1}), Filter::gaussian(2))};
  const Queue queue{open_device("cpu")};
  for (const Case& subject : cases) {
    SCOPED_TRACE(&subject - cases.data());
    const Data data = subject.make_data();
    const Operands operands = make_operands(queue, subject, data);
    const Call call = [&] { subject.run(queue, operands); };
    EXPECT_LE(check(queue, call, operands.output, data.expected), subject.error_bound);
    EXPECT_GT(check(queue, [] {}, operands.output, data.expected), subject.error_bound);
    const Buffer& first = operands.inputs[0].buffer();
    queue.fill(first, 0, 0, first.size() / 8);
    EXPECT_GT(check(queue, call, operands.output, data.expected), subject.error_bound);
  }
}

TEST(CompareGivenData, MayHoldNansAndOverflowOrUnderflow) {
  const HostInput extremes{std::vector<float>{NAN, 1, 3e30F, 3e30F, 1e-30F, 3e-30F}, {3, 2}};
  const HostInput factors{std::vector<float>{3e30F, 1e-12F, 3e30F, 7e-13F}, {2, 2}};
  const std::vector cases{given_matmul(extremes, factors), given_reduce({extremes}, {.axis = 1}),
                          given_reduce({extremes}, {.op = ReduceOp::max}),
                          given_convolve(extremes, Filter::box(1))};
  const Report report = run_cases(cases, quick());
  EXPECT_TRUE(passed(report)) << to_table(report);
}

}  // namespace
}  // namespace troika::compare
