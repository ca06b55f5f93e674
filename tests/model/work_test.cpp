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

}  // namespace
}  // namespace troika::test
