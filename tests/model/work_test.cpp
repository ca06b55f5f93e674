#include "troika/work.hpp"

#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

TEST(Work, OfAMatmulCountsBatchesAndComplexProducts) {
  const Work work = matmul_work(Type::f32, {5, 2, 3}, {3, 4});
  EXPECT_EQ(work.flops, 2 * 5 * 2 * 3 * 4);
  EXPECT_EQ(work.input_bytes, 4 * (30 + 12));
  EXPECT_EQ(work.output_bytes, 4 * 40);
  EXPECT_EQ(work.bytes, 4 * (30 + 12 + 40));
  EXPECT_EQ(matmul_work(Type::c64, {3}, {3}).flops, 24);
  EXPECT_EQ(matmul_work(Type::c64, {3}, {3}, Precision::tf32).kernel, "matmul");
  EXPECT_EQ(matmul_work(Type::c32, {3}, {3}, Precision::tf32).kernel, "matmul.tf32");
  EXPECT_THROW((void)matmul_work(Type::f32, {2, 3}, {4, 2}), Error);
}

TEST(Work, OfAReductionHasTheResultsType) {
  EXPECT_EQ(reduce_work(ReduceOp::sum, Type::u8, {10, 3}, 0).output_bytes, 3 * 8);
  EXPECT_EQ(reduce_work(ReduceOp::max, Type::f64, {10, 3}).bytes, 31 * 8);
  EXPECT_EQ(dot_work(Type::f32, {100}).input_bytes, 800);
}

TEST(Work, OfAnFftCouplesOneTransform) {
  const Work complex = fft_work(Type::c32, {3, 1024});
  EXPECT_EQ(complex.flops, 3 * 5 * 1024 * 10);
  EXPECT_EQ(complex.bytes, 2 * 3 * 8192);
  EXPECT_EQ(complex.coupled_bytes, 8192);

  const Work real = fft_work(Type::f64, {16, 11}, {.inverse = true, .axes = {1, 0}});
  EXPECT_EQ(real.input_bytes, 9 * 11 * 16);
  EXPECT_EQ(real.output_bytes, 16 * 11 * 8);
  EXPECT_EQ(real.kernel, "fft.bluestein");
  EXPECT_EQ(spectral_filter_work(Type::c32, {3, 1024}).bytes, 7 * 8192);
  EXPECT_TRUE(
      refuses("fft_work: shape (4,) has no axis 1", [] { return fft_work(Type::c32, {4}, {.axes = {1}}); }));
}

TEST(Work, OfASeparableFilterAddsItsSides) {
  EXPECT_EQ(convolve_work(Type::u8, {10, 10, 3}, Filter::box(5)).flops, 2 * 10 * 300);
  EXPECT_EQ(convolve_work(Type::u8, {10, 10, 3}, Filter::laplacian()).flops, 2 * 9 * 300);
}

TEST(Work, OfAScanHasTheResultsType) {
  EXPECT_EQ(scan_work(Type::u8, {10, 3}).bytes, 30 * (1 + 8));
  EXPECT_EQ(scan_work(Type::i32, {10}, Type::i32).output_bytes, 40);
}

TEST(Work, OfASortCouplesOneLineAndNeedsNoF64) {
  const Work work = sort_work(Type::f64, {16, 3}, 0);
  EXPECT_EQ(work.flops, 48 * 4);
  EXPECT_EQ(work.coupled_bytes, 16 * 8);
  EXPECT_EQ(work.type, Type::u64);
  EXPECT_EQ(sort_work(Type::u32, {10}, -1, Type::u8).bytes, 2 * 50);
  EXPECT_EQ(argsort_work(Type::u32, {10}).output_bytes, 80);
  EXPECT_EQ(sort_work(Type::u32, {0}).flops, 0);
  EXPECT_TRUE(refuses("no axis 1", [] { return sort_work(Type::u32, {4}, 1); }));
}

TEST(Work, OfRandomNumbersHasNoInput) {
  const Work work = random_work(Distribution::uniform, Type::f32, {100});
  EXPECT_EQ(work.input_bytes, 0);
  EXPECT_EQ(work.bytes, 400);
  EXPECT_GT(random_work(Distribution::normal, Type::f32, {100}).flops, work.flops);
}

}  // namespace
}  // namespace troika::test
