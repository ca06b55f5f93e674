// The tuner's decisions, on an operation whose variants take whatever time a test says, by a clock of its
// own.
#include "bench/tune/tuner.hpp"

#include <fmt/core.h>

#include <cmath>

#include "kernels/matmul/tuning_class.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/support/tuning.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

using tune::Verdict;

/// The sizes of a class's awkward case and of every probe. A case's work is its size, and so is its output's.
constexpr int awkward_extra = 1;
constexpr int probe_size = 1;

class Tuner : public testing::Test {
 protected:
  /// The work is to fill the output with ones.
  static compare::Case filling(int size) {
    const auto error_of = [](std::span<const double> values) { return std::abs(values[0] - 1); };
    return {.name = std::to_string(size),
            .work = {.flops = 1.0 * size},
            .output_shape = {size},
            .make_data = [=] { return compare::Data{{}, {{0}, error_of}}; }};
  }

  /// Tunes a class for each size, named for it.
  std::vector<tune::Result> run(const std::vector<int>& sizes, double seconds = 1000) {
    std::vector<tune::Target> targets;
    targets.reserve(sizes.size());
    for (const int size : sizes) {
      targets.push_back({"test.fill",
                         std::to_string(size),
                         "all",
                         {"a", "b"},
                         filling(probe_size),
                         filling(size),
                         filling(size + awkward_extra),
                         [&](const Queue&, const compare::Operands& operands, const std::string& variant) {
                           EXPECT_FALSE(has_tuning(queue.device())) << "the own choice would be a stored one";
                           const Array& output = operands.output;
                           now += milliseconds_each(variant, output.size()) * 1e-3 *
                                  static_cast<double>(output.size());
                           write(variant, output);
                         }});
    }
    now = 0;
    return tune::tune(queue, targets, {.seconds = seconds, .clock = [&] { return now; }});
  }

  void store(int size, const std::string& variant) const {
    store_tuning(queue.device().info(), {"test.fill", std::to_string(size), variant});
  }
  std::string stored(int size) const {
    return find_tuning(queue.device(), "test.fill", std::to_string(size));
  }

  const Queue queue{open_device("cpu")};
  const Folder folder;
  const ScopedTuningFile file{queue.device(), folder.path("tuning.txt")};
  double now = 0;
  /// By default "a" is the fastest, and "b" too beats the own choice.
  std::function<double(const std::string&, std::int64_t)> milliseconds_each = [](const std::string& variant,
                                                                                 std::int64_t) {
    return variant.empty() ? 1 : variant == "a" ? 0.5 : 0.8;
  };
  std::function<void(const std::string&, const Array&)> write =
      [this](const std::string&, const Array& output) { fill(queue, 1, output); };
};

TEST_F(Tuner, StoresTheFastestVariant) {
  store(10, "b");
  const std::vector<tune::Result> results = run({10});
  EXPECT_EQ(stored(10), "a");
  EXPECT_EQ(tune::to_table(results),
            "Operation  Class  Variant          Time    Own choice    Gain  Result\n"
            "test.fill  10     a           5.0000 ms    10.0000 ms   2.00x  stored\n");
}

TEST_F(Tuner, ClearsAClassWhoseGainIsWithinTheMargin) {
  store(10, "b");
  milliseconds_each = [](const std::string& variant, std::int64_t) { return variant.empty() ? 1 : 0.98; };
  EXPECT_EQ(run({10})[0].verdict, Verdict::own_choice_stands);
  EXPECT_EQ(stored(10), "");
}

TEST_F(Tuner, IsNotFooledByLuckyRuns) {
  milliseconds_each = [calls = 0](const std::string& variant, std::int64_t) mutable {
    return variant != "a" ? 1 : ++calls % 3 == 0 ? 1.2 : 0.8;
  };
  EXPECT_EQ(run({10})[0].verdict, Verdict::own_choice_stands);
}

TEST_F(Tuner, PassesOverAVariantThatLosesOnTheAwkwardCase) {
  milliseconds_each = [usual = milliseconds_each](const std::string& variant, std::int64_t size) {
    return variant == "a" && size == 10 + awkward_extra ? 1.2 : usual(variant, size);
  };
  run({10});
  EXPECT_EQ(stored(10), "b");
}

TEST_F(Tuner, ReportsAWrongVariantAndTrustsItAtNoSize) {
  for (const int wrong_at : {probe_size, 20, 20 + awkward_extra}) {
    write = [&](const std::string& variant, const Array& output) {
      fill(queue, variant == "a" && output.size() == wrong_at ? 2 : 1, output);
    };
    const std::string table = tune::to_table(run({10, 20, 30}));
    EXPECT_NE(table.find(fmt::format("a is wrong: at {}, the error is 1.0e+00", wrong_at)), std::string::npos)
        << table;
    EXPECT_EQ(stored(10), wrong_at == probe_size ? "b" : "");
    EXPECT_EQ(stored(20), "b");
    EXPECT_EQ(stored(30), "b");
  }
}

TEST_F(Tuner, SeesAnUnwrittenElement) {
  write = [&](const std::string& variant, const Array& output) {
    fill(queue, 1, variant == "a" ? output.sliced(0, 0, 1) : output);
  };
  EXPECT_NE(run({10})[0].faults.at(0).message.find("unwritten"), std::string::npos);
  EXPECT_EQ(stored(10), "b");
}

TEST_F(Tuner, GoesOnAfterAFailureUnlessTheDeviceIsLost) {
  ErrorCode code = ErrorCode::compile_failed;
  write = [&](const std::string& variant, const Array& output) {
    if (variant == "a" && output.size() == 20) throw Error{code, "no good"};
    fill(queue, 1, output);
  };
  EXPECT_NE(tune::to_table(run({20})).find("test.fill 20: a failed: no good"), std::string::npos);
  EXPECT_EQ(stored(20), "b");
  code = ErrorCode::out_of_memory;
  EXPECT_EQ(run({20, 30})[0].verdict, Verdict::out_of_memory);
  EXPECT_EQ(stored(30), "a");
  code = ErrorCode::device_lost;
  EXPECT_EQ(run({10, 20, 40})[2].verdict, Verdict::device_lost);
  EXPECT_EQ(stored(10), "a");
}

TEST_F(Tuner, ReplacesAnOwnChoiceThatIsWrong) {
  milliseconds_each = [](const std::string& variant, std::int64_t) { return variant == "b" ? 2 : 1; };
  write = [&](const std::string& variant, const Array& output) {
    fill(queue, variant.empty() ? 2 : 1, output);
  };
  EXPECT_TRUE(run({10})[0].faults.at(0).is_wrong);
  EXPECT_EQ(stored(10), "a");
}

TEST_F(Tuner, SkipsWhatWouldNotFitAndKeepsItsEntry) {
  store(1000, "b");
  EXPECT_EQ(run({1000, 10}, 2)[0].verdict, Verdict::out_of_time);
  EXPECT_EQ(stored(1000), "b");
  EXPECT_EQ(stored(10), "a");
  for (const double limit : {0.05, 0.2, 0.3, 0.5}) {
    EXPECT_EQ(run({10, 20, 30}, limit)[2].verdict, Verdict::out_of_time);
    EXPECT_LE(now, limit);
  }
}

TEST_F(Tuner, MatmulsCasesLieInTheirClasses) {
  const std::vector<tune::Target> targets = tune::targets_for(queue.device(), {"matmul"}, Type::c64);
  ASSERT_EQ(targets.size(), kernels::matmul_class_sides.size());
  EXPECT_EQ(targets[0].problem_class, "f64-full-1024");
  for (const tune::Target& target : targets) {
    for (const compare::Case* subject : {&target.typical, &target.awkward}) {
      const Shape& shape = subject->output_shape;
      const std::int64_t k = std::llround(subject->work.flops) / 2 / shape.size();
      EXPECT_EQ(kernels::matmul_class(Type::f64, Precision::full,
                                      kernels::matmul_class_side(shape[0], shape[1], k)),
                target.problem_class);
    }
  }
}

}  // namespace
}  // namespace troika::test
