// matmul as a user of the runtime: repeated runs, threads, graphs and workspace.
#include <algorithm>
#include <cmath>

#include "tests/kernels/matmul/fixture.hpp"

namespace troika::test {
namespace {

/// With its rows padded to 16 bytes.
std::size_t padded_bytes(const Array& array) {
  const std::size_t row_bytes = array.shape()[-1] * size_of(array.type());
  return array.size() / array.shape()[-1] * ((row_bytes + 15) / 16 * 16);
}

class MatmulRuntime : public MatmulTest {
 protected:
  void expect_modest_workspace(Arithmetic arithmetic, const Shape& a_shape, const Shape& b_shape,
                               const std::string& variant = {}, bool flipped = false) const {
    if (!has(arithmetic)) return;
    const Array a{device(), arithmetic.type, a_shape};
    const Array b{device(), arithmetic.type, b_shape};
    const Array c{device(), arithmetic.type, matmul_shape(a_shape, b_shape)};
    for (const Array& input : {a, b}) queue().fill(input.buffer(), 0x3C);
    const auto multiply = [&] {
      matmul(queue(), flipped ? a.flipped(0) : a, b, c,
             {.precision = arithmetic.precision, .variant = variant});
    };
    EXPECT_LE(workspace_of(multiply), 2 * (padded_bytes(a) + padded_bytes(b) + padded_bytes(c)) + (32 << 20))
        << to_string(arithmetic) << " " << to_string(a_shape) << " times " << to_string(b_shape) << " "
        << variant;
  }
};
TROIKA_ON_EVERY_DEVICE(MatmulRuntime);

TEST_P(MatmulRuntime, GivesTheSameBitsOnEveryRun) {
  for (const Arithmetic arithmetic : arithmetics()) {
    if (is_complex(arithmetic.type)) continue;
    const Product product{.m = 33, .n = 40, .k = 2100, .data = Data::uniform, .widens = true};
    const Trial trial{queue(), arithmetic, product};
    for (const std::string& variant : own_variants(arithmetic, product)) {
      EXPECT_TRUE(trial.run(arithmetic.precision, variant) == trial.run(arithmetic.precision, variant))
          << to_string(arithmetic) << " " << variant;
    }
  }
}

TEST_P(MatmulRuntime, GivesTheSameBitsOnEveryRunAndThreadCountWhenLarge) {
  if (is_imitated_gpu()) GTEST_SKIP() << "an imitated GPU is too slow";
  const View batch{.batch = {40}};
  for (const Arithmetic arithmetic : arithmetics()) {
    for (Product product : {Product{301, 259, 700}, Product{9, 11, 30001}, Product{1, 2001, 700},
                            Product{20, 30, 50, batch, batch}}) {
      product.data = Data::uniform;
      product.widens = product.repeats = true;
      const Trial trial{queue(), arithmetic, product};
      const std::vector<std::byte> first = trial.run(arithmetic.precision);
      for (const int threads : {1, 2, 3, 0}) {
        if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
        EXPECT_TRUE(trial.run(arithmetic.precision) == first)
            << to_string(arithmetic) << ", m " << product.m << ", " << threads << " threads";
      }
    }
  }
}

TEST_P(MatmulRuntime, IsRecordedAndReplayedOnNewData) {
  const std::vector<Product> products{
      {40, 72, 264},
      {.m = 9, .n = 7, .k = 2051, .alpha = 2, .beta = 1},
      {17, 19, 21, {.batch = {2, 3}, .batch_gap = 1}, {.step = 2}, {.flipped = true}}};
  for (const Arithmetic arithmetic : affordable_arithmetics()) {
    for (Product product : products) {
      std::vector<std::string> names{usual_variant()};
      if (!is_complex(arithmetic.type) && product.a.batch.rank() == 0) {
        std::ranges::copy(own_variants(arithmetic, product), std::back_inserter(names));
      }
      const Trial first{queue(), arithmetic, product};
      // The infinity sends a split product to another kernel, which the recording cannot have known.
      product.edit = [&](Values& values) {
        std::ranges::reverse(values.b);
        if (!is_complex(arithmetic.type)) values.a.back() = INFINITY;
      };
      const Trial second{queue(), arithmetic, product};
      Trial trial{queue(), arithmetic, product};
      for (const std::string& name : names) {
        const Graph graph{
            device(), [&](const Queue& recorder) { trial.multiply(recorder, arithmetic.precision, name); }};
        for (const Trial* data : {&first, &second, &first}) {
          trial.take_data_of(*data);
          queue().replay(graph);
          EXPECT_TRUE(trial.judge()) << name;
        }
      }
    }
  }
}

TEST_P(MatmulRuntime, TakesModestWorkspaceForLargeProducts) {
  if (is_imitated_gpu()) GTEST_SKIP() << "an imitated GPU is too slow";
  for (const Arithmetic arithmetic : arithmetics()) {
    if (!is_real_gpu() && arithmetic.type != Type::bf16 && arithmetic.type != Type::c32) continue;
    expect_modest_workspace(arithmetic, {2051, 2053}, {2053, 17});
    expect_modest_workspace(arithmetic, {17, 2053}, {2053, 2051});
    expect_modest_workspace(arithmetic, {3, 1000003}, {1000003, 1});
    expect_modest_workspace(arithmetic, {1000003, 3}, {3, 3});
    expect_modest_workspace(arithmetic, {20011, 3, 5}, {20011, 5, 3});
    if (!is_real_gpu()) continue;
    expect_modest_workspace(arithmetic, {4095, 4093}, {4093, 4097});
    expect_modest_workspace(arithmetic, {8191, 8189}, {8189, 1025}, {}, true);
    expect_modest_workspace(arithmetic, {65, 262145}, {262145, 63});
    expect_modest_workspace(arithmetic, {1025, 16385}, {16385, 1023});
    expect_modest_workspace(arithmetic, {1025, 1027}, {64, 1027, 129});
  }
  if (!has({Type::f32, Precision::split})) return;
  for (const std::string& variant : own_variants({Type::f32, Precision::split}, {})) {
    expect_modest_workspace({Type::f32, Precision::split}, {4095, 4093}, {4093, 513}, variant);
    expect_modest_workspace({Type::f32, Precision::split}, {8191, 8189}, {8189, 129}, variant, true);
    expect_modest_workspace({Type::f32, Precision::split}, {1025, 65537}, {65537, 1025}, variant);
  }
}

}  // namespace
}  // namespace troika::test
