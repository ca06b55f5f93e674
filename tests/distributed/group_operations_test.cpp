// Each operation of a group against its reference, on random views that are cut into many chunks.
#include <numeric>

#include "reference/fft.hpp"
#include "reference/reduce.hpp"
#include "tests/distributed/group_fixture.hpp"
#include "tests/support/random_views.hpp"

namespace troika::test {
namespace {

class GroupOperations : public GroupTest {
 protected:
  /// An input in a random view, with what it holds.
  std::pair<Placed, Numbers> input(Type type, const Shape& shape) {
    const Placed placed{host, type, shape, random.arrangement(shape.rank(), true)};
    return {placed, placed.write(values_for(type, shape, random.below(1000)))};
  }
  Placed output(Type type, const Shape& shape) {
    return {host, type, shape, random.arrangement(shape.rank(), false)};
  }

  template <typename Trial>
  void repeat(int trials, const Trial& trial) {
    const std::vector<DeviceGroup> all = groups();
    for (int i = 0; i < trials && !HasFailure(); ++i) {
      SCOPED_TRACE(testing::Message() << "trial " << i);
      trial(all[i % all.size()]);
    }
  }

  RandomViews random{11};
};
TROIKA_ON_EVERY_DEVICE(GroupOperations);

TEST_P(GroupOperations, MatmulCutsRowsColumnsAndBatches) {
  repeat(24, [&](const DeviceGroup& group) {
    const Type type = random.one_of({Type::f32, Type::f32, Type::c32});
    const std::int64_t batch = random.one_of({1, 1, 2, 37});
    const auto side = [&] { return random.one_of({1, 7, 33, batch > 2 ? 12 : 150}); };
    const std::int64_t m = side();
    const std::int64_t n = side();
    const std::int64_t k = side();
    const auto [a, a_values] = input(type, {random.below(3) == 0 ? 1 : batch, m, k});
    const auto [b, b_values] = input(type, {batch, k, n});
    const Shape shape{batch, m, n};
    const Placed c = output(type, shape);
    const double beta = random.one_of({0.0, 0.5});
    const Numbers before = beta != 0 ? c.write(values_for(type, shape, 3)) : values_for(type, shape, 3);
    const GroupReport report = matmul(group, a, b, c, {.alpha = 2, .beta = beta});
    EXPECT_NEAR(std::reduce(report.shares.begin(), report.shares.end()), 1, 1e-12);
    const reference::Sums sums =
        reference::matmul(matrices_of(a.array().shape(), a_values), matrices_of(b.array().shape(), b_values),
                          matrices_of(shape, before), is_complex(type), 2, beta);
    EXPECT_EQ(reference::errors_of(matrices_of(shape, c.read()), sums, product_tolerance(type, k)).wrong, 0)
        << to_string(a) << " by " << to_string(b);
  });
}

TEST_P(GroupOperations, MatmulTakesVectors) {
  const Array matrix = host.upload(std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
  const Array three = host.upload(std::vector<float>{1, 0, -2});
  const Placed two{host, Type::f32, {2}};
  matmul(alone(16), matrix, three, two);
  EXPECT_EQ(two.read(), (Numbers{-5, -8}));
  two.poison();
  matmul(alone(16), three, matrix.transposed(), two);
  EXPECT_EQ(two.read(), (Numbers{-5, -8}));
  const Placed one{host, Type::f32, {}};
  matmul(alone(16), three, three, one);
  EXPECT_EQ(one.read(), Numbers{5});
}

TEST_P(GroupOperations, ReduceMergesEveryOperationAlongEveryAxis) {
  repeat(64, [&](const DeviceGroup& group) {
    const Type type = random.one_of({Type::f32, Type::f32, Type::u8});
    const Shape shape = random.shape(1 + random.below(3), 40'000);
    ReduceOptions options{static_cast<ReduceOp>(random.below(8))};
    if (random.below(3) > 0) options.axis = random.below(2 * shape.rank()) - shape.rank();
    if (options.op == ReduceOp::variance) options.ddof = random.below(2);
    const auto [x, values] = input(type, shape);
    const Type result = reduce_type(type, options.op);
    const Placed y = output(result, reduce_shape(shape, options.axis));
    reduce(group, x, y, options);
    const double bound = 4 * (std::log2(shape.size()) + 6) * roundoff_of(result);
    EXPECT_EQ(faults_of(y, reference::reduce(type, shape, values, options), {result, result, bound}), "")
        << name_of(options.op) << " of " << to_string(x) << " along " << options.axis.value_or(99);
  });
}

TEST_P(GroupOperations, TheFirstNanAndTheFirstTieWinAcrossChunks) {
  std::vector<float> values(50'000, 1);
  values[20'000] = values[40'000] = 7;
  const Placed index{host, Type::i64, {}};
  reduce(mixed(4096), host.upload(values), index, {ReduceOp::argmax});
  EXPECT_EQ(index.read(), Numbers{20'000});
  values[30'000] = values[45'000] = NAN;
  reduce(mixed(4096), host.upload(values), index, {ReduceOp::argmax});
  EXPECT_EQ(index.read(), Numbers{30'000});
}

TEST_P(GroupOperations, DotFollowsTheReference) {
  repeat(12, [&](const DeviceGroup& group) {
    const Type type = random.one_of({Type::f32, Type::c32});
    const Shape shape = random.shape(2, 20'000);
    DotOptions options{.conjugate = random.below(2) == 0};
    if (random.below(2) > 0) options.axis = random.below(2);
    const auto [a, a_values] = input(type, shape);
    const auto [b, b_values] = input(type, shape);
    const Placed y = output(type, reduce_shape(shape, options.axis));
    dot(group, a, b, y, options);
    EXPECT_EQ(faults_of(y, reference::dot(type, shape, a_values, b_values, options),
                        {Type::f32, Type::f32, (std::log2(shape.size()) + 6) * 0x1p-24}),
              "");
  });
}

TEST_P(GroupOperations, ConvolveJoinsBandsUnderEveryBorder) {
  int trial = 0;
  repeat(20, [&](const DeviceGroup& group) {
    const Type type = random.one_of({Type::f32, Type::u8});
    const Shape shape =
        random.one_of<Shape>({{300, 17}, {150, 9, 3}, {2, 260, 8, 1}, {40, 6, 5, 2}, {3, 400}});
    const Filter filter = random_filter(random.one_of<Shape>({{3, 3}, {4, 2}, {1, 5}, {9, 1}}));
    const ConvolveOptions options{static_cast<Border>(trial++ % 5), 3, random.below(2) == 0};
    const auto [image, pixels] = input(type, shape);
    const Placed filtered = output(type, shape);
    convolve(group, image, filter, filtered, options);
    EXPECT_EQ(faults_of(filtered, reference::convolve(pixels, shape, filter, options),
                        filter_allowance(filter, type)),
              "")
        << to_string(image);
  });
}

TEST_P(GroupOperations, FftSharesItsBatch) {
  repeat(12, [&](const DeviceGroup& group) {
    const Type type = random.one_of({Type::c32, Type::f32});
    const int axis = random.below(3);
    std::vector<std::int64_t> extents{random.one_of({1, 9, 40}), random.one_of({1, 30})};
    extents.insert(extents.begin() + axis, 12);
    const Shape shape{extents};
    const FftOptions options{.inverse = random.below(2) == 0, .axes = {axis}};
    const Shape spectrum = reference::spectrum_shape(type, shape, options.axes);
    const auto [x, values] = options.inverse ? input(Type::c32, spectrum) : input(type, shape);
    const Placed y = options.inverse ? output(type, shape) : output(Type::c32, spectrum);
    fft(group, x, y, options);
    EXPECT_LE(reference::relative_error(y.read(), reference::fft(type, values, shape, options)),
              reference::fft_error_bound(type, shape, options.axes))
        << to_string(x);
  });
}

TEST_P(GroupOperations, FftMayBeInPlace) {
  const Shape shape{500, 12};
  const Numbers values = values_for(Type::c32, shape, 1);
  const Placed x{host, Type::c32, shape, values};
  EXPECT_GT(fft(mixed(4096), x, x).chunks, 10);
  EXPECT_LE(reference::relative_error(x.read(), reference::fft(Type::c32, values, shape)),
            reference::fft_error_bound(Type::c32, shape));
}

TEST_P(GroupOperations, ReproducibleResultsAreOneDevicesBits) {
  const Shape shape{210, 210};
  const Placed x{host, Type::f32, shape, values_for(Type::f32, shape, 2)};
  const auto expect_same = [&](const Shape& result, const auto& operation) {
    const Placed shared{host, Type::f32, result};
    const Placed single{host, Type::f32, result};
    operation(mixed(20'000), shared);
    operation(host, single);
    EXPECT_EQ(shared.read(), single.read());
  };
  for (const ReduceOp op : {ReduceOp::sum, ReduceOp::mean, ReduceOp::variance, ReduceOp::norm}) {
    expect_same({}, [&](const auto& on, const Array& y) { reduce(on, x, y, {op, {}, 0, true}); });
    expect_same({210}, [&](const auto& on, const Array& y) { reduce(on, x, y, {op, 0, 0, true}); });
  }
  expect_same(shape, [&](const auto& on, const Array& y) { matmul(on, x, x, y, {.reproducible = true}); });
  expect_same(shape, [&](const auto& on, const Array& y) {
    convolve(on, x, random_filter({3, 3}), y, {.reproducible = true});
  });
}

TEST_P(GroupOperations, EmptyArraysNeedNoChunk) {
  const Array none{host.device(), Type::f32, {0, 4}};
  const Placed square{host, Type::f32, {4, 4}};
  EXPECT_EQ(matmul(mixed(4096), none.transposed(), none, square).chunks, 0);
  EXPECT_EQ(square.read(), Numbers(16, 0));
  const Placed sums{host, Type::f32, {4}};
  EXPECT_EQ(reduce(mixed(4096), none, sums, {.axis = 0}).chunks, 0);
  EXPECT_EQ(sums.read(), Numbers(4, 0));
  EXPECT_EQ(convolve(mixed(4096), none, Filter::box(3), Array{host.device(), Type::f32, {0, 4}}).chunks, 0);
}

}  // namespace
}  // namespace troika::test
