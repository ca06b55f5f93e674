// Every kernel that a device has, forced on the products where tiled kernels go wrong.
#include <array>
#include <random>

#include "tests/kernels/matmul/fixture.hpp"
#include "tests/support/instruction_sets.hpp"

namespace troika::test {
namespace {

using Products = std::vector<Product>;

void append(Products& products, const Products& more) {
  products.insert(products.end(), more.begin(), more.end());
}

/// Gives each product its factors and its result's type by lot, and aligns every other one. Of the others,
/// one operand or all are unaligned, in their pitch or their offset. `parity` says which half is which.
Products varied(Products products, std::size_t parity) {
  std::mt19937 random{static_cast<std::mt19937::result_type>(parity + 1)};
  for (std::size_t i = 0; i < products.size(); ++i) {
    Product& product = products[i] = with_pitch(products[i], Pitch::aligned);
    if (random() % 2 == 0) product.alpha = {3, -1};
    if (random() % 2 == 0) product.beta = {-2, 1};
    product.widens = random() % 2 == 0;
    if ((i + i / layouts) % 2 == parity) continue;
    const std::array views{&product.a, &product.b, &product.c};
    switch (const std::size_t lot = random() % 8) {
      case 0:
      case 1:
      case 2: views[lot]->pitch = Pitch::odd; break;
      case 3:
      case 4:
      case 5: views[lot - 3]->offset = 1 << random() % 3; break;
      default: product = with_pitch(product, Pitch::odd);
    }
  }
  return products;
}

/// Tiles are 16 to 256 wide, steps of k are 8 to 64, and pipelines hold 2 to 8 of those.
Products around_tile_edges() {
  return {
      {2, 3, 2},      {15, 17, 7},    {16, 16, 8},    {17, 15, 9},    {31, 33, 17},   {32, 32, 16},
      {33, 31, 15},   {63, 65, 31},   {64, 64, 32},   {65, 63, 33},   {127, 129, 63}, {128, 128, 64},
      {129, 127, 65}, {255, 257, 24}, {256, 256, 48}, {257, 255, 40}, {24, 40, 96},   {40, 24, 127},
      {24, 40, 128},  {40, 24, 129},  {24, 40, 192},  {40, 24, 256},  {24, 40, 321},  {40, 24, 448},
      {24, 40, 512},  {40, 24, 577},  {264, 72, 72},  // An odd count of tiles down, whatever their height.
      {8, 520, 72}};
}

/// Few tiles and a long k, which blocks then share.
Products deep() { return {{5, 7, 4099}, {40, 24, 2056}, {17, 9, 1500, {.batch = {3}}, {.batch = {3}}}}; }

Products batches() {
  const View three{.batch = {3}};
  const View apart{.batch = {3}, .batch_gap = 8};
  return {{40, 72, 48, three, three},
          {136, 24, 21, three, three},
          {40, 72, 48, {}, three},
          {40, 72, 48, three, {}},
          {41, 72, 48, apart, {}, apart},
          {24, 40, 32, {.batch = {3}, .batch_gap = 1}, {.batch = {3}, .batch_gap = 2}, {.batch_gap = 3}},
          {9, 10, 11, {.batch = {2, 1}}, three}};
}

/// Whole tiles and ragged ones, in every combination of alignment, beta and result type.
Products combinations(Type type, std::int64_t k) {
  Products products;
  for (const Pitch pitch : {Pitch::aligned, Pitch::odd}) {
    for (const double beta : {0, -2}) {
      Product product = with_pitch({.m = 136, .n = 264, .k = k, .alpha = 3, .beta = beta}, pitch);
      products.push_back(product);
      product.widens = true;
      if (size_of(type) == 2) products.push_back(product);
    }
  }
  return products;
}

/// Strides that a kernel must take as they come, and sizes for which an operand has no one layout.
Products oddities(std::int64_t k) {
  const std::int64_t line = (k + 7) / 8 * 8;
  const auto batch = [](const Strides& strides) { return View{.batch = {3}, .strides = strides}; };
  return {{1, 1, 1},
          {1, 300, k},
          {300, 1, k, {}, {}, {}, 2, 1},
          {1, 300, k, {}, {.transposed = true}},
          {300, 1, k, {.transposed = true}},
          {40, 72, 1},
          {40, 72, 0},
          {41, 71, 0, {}, {}, {}, 1, 2},
          {40, 72, k, {}, {}, {.transposed = true}, 2, 1},
          // Lines that repeat or overlap.
          {40, 72, k, {.strides = Strides{0, 1}}, {.strides = Strides{0, 1}}},
          {40, 72, k, {.strides = Strides{1, 0}}, {.strides = Strides{1, 0}}},
          {40, 72, k, {.strides = Strides{8, 1}}, {.strides = Strides{1, 8}}},
          // Matrices that overlap, and matrices whose lines interleave.
          {40, 72, k, batch({8, line, 1}), batch({72, 72, 1})},
          {40, 72, k, batch({line, 3 * line, 1}), batch({72, 216, 1}), batch({72, 216, 1}), 1, 1}};
}

/// Split kernels leave a k below 256 to true f32.
std::int64_t least_k(Arithmetic arithmetic) { return arithmetic.precision == Precision::split ? 256 : 0; }

Products tiled_products(Arithmetic arithmetic, std::size_t parity) {
  Products products = around_tile_edges();
  append(products, batches());
  for (Product& product : products) product.k += least_k(arithmetic);
  append(products, deep());
  products.push_back({.m = 72, .n = 40, .k = 300, .data = Data::uniform});
  products.push_back({.m = 9, .n = 20, .k = 2100, .data = Data::uniform});
  return varied(in_every_layout(products), parity);
}

/// For kernels whose blocks stay and take tile after tile, and for more slices and matrices than blocks.
Products large_products(Arithmetic arithmetic) {
  const View many{.batch = {701}};
  // 19 by 17 tiles of 128 x 256.
  Products products = in_every_layout({{2344, 4168, 328}});
  products[1].widens = true;
  products[2] = with_pitch(products[2], Pitch::odd);
  products[3].beta = -2;
  append(products, varied({{2056, 2312, 584 + least_k(arithmetic)},
                           {2052, 2316, 40 + least_k(arithmetic), {.transposed = true}},
                           {40, 72, 136 + least_k(arithmetic), many, many},
                           {136, 40, 72 + least_k(arithmetic), {}, many},
                           {64, 64, 40000},
                           {30, 50, 33333, {}, {.transposed = true}}},
                          0));
  // So many products keep k in one piece, and each pipeline then runs short, full, and round again.
  Products depths;
  for (const int k : {64, 120, 129, 192, 257, 320, 383, 448, 512, 577, 1030}) {
    depths.push_back(in_layout({8, 16, k, many, many}, static_cast<int>(depths.size()) % layouts));
  }
  append(products, varied(depths, 0));
  for (Product& product : products) product.repeats = true;
  return products;
}

class MatmulVariants : public MatmulTest {
 protected:
  void expect_right_on_small_products(Arithmetic arithmetic) const {
    if (!has(arithmetic)) GTEST_SKIP() << "this device has no " << to_string(arithmetic);
    Products products = tiled_products(arithmetic, 0);
    append(products, in_every_layout(combinations(arithmetic.type, 24 + least_k(arithmetic))));
    if (!is_imitated_gpu()) append(products, oddities(72 + least_k(arithmetic)));
    // A complex product runs on the real kernels, which have been through all of these.
    if (is_complex(arithmetic.type))
      std::erase_if(products, [i = 0](const Product&) mutable { return i++ % 7 != 0; });
    expect_right_in_variants(arithmetic, products);
  }

  void expect_right_on_large_products(Arithmetic arithmetic) const {
    if (!has(arithmetic)) GTEST_SKIP() << "this device has no " << to_string(arithmetic);
    if (!is_real_gpu()) GTEST_SKIP() << "this device is not a GPU";
    expect_right_in_variants(arithmetic, tiled_products(arithmetic, 1), Which::own);
    expect_right_in_variants(arithmetic, large_products(arithmetic), Which::own);
  }
};

TEST_P(MatmulVariants, AreRightInF32) { expect_right_on_small_products({Type::f32}); }
TEST_P(MatmulVariants, AreRightInF64) { expect_right_on_small_products({Type::f64}); }
TEST_P(MatmulVariants, AreRightInF16) { expect_right_on_small_products({Type::f16}); }
TEST_P(MatmulVariants, AreRightInBf16) { expect_right_on_small_products({Type::bf16}); }
TEST_P(MatmulVariants, AreRightInTf32) { expect_right_on_small_products({Type::f32, Precision::tf32}); }
TEST_P(MatmulVariants, AreRightInSplit) { expect_right_on_small_products({Type::f32, Precision::split}); }
TEST_P(MatmulVariants, AreRightInC32) { expect_right_on_small_products({Type::c32}); }
TEST_P(MatmulVariants, AreRightInC64) { expect_right_on_small_products({Type::c64}); }

TEST_P(MatmulVariants, AreRightWhenLargeInF32) { expect_right_on_large_products({Type::f32}); }
TEST_P(MatmulVariants, AreRightWhenLargeInF64) { expect_right_on_large_products({Type::f64}); }
TEST_P(MatmulVariants, AreRightWhenLargeInF16) { expect_right_on_large_products({Type::f16}); }
TEST_P(MatmulVariants, AreRightWhenLargeInBf16) { expect_right_on_large_products({Type::bf16}); }
TEST_P(MatmulVariants, AreRightWhenLargeInTf32) {
  expect_right_on_large_products({Type::f32, Precision::tf32});
}
TEST_P(MatmulVariants, AreRightWhenLargeInSplit) {
  expect_right_on_large_products({Type::f32, Precision::split});
}

TEST_P(MatmulVariants, AreRightInEveryInstructionSet) {
  if (device().backend() != Backend::cpu) GTEST_SKIP() << "only the CPU backend chooses an instruction set";
  Products products = batches();
  append(products,
         {{2, 3, 2}, {15, 17, 7}, {33, 31, 15}, {65, 63, 33}, {1, 300, 70}, {300, 1, 70}, {5, 7, 4099}});
  products.push_back({.m = 29, .n = 70, .k = 600, .data = Data::uniform});
  for_each_instruction_set(queue(), [&] {
    for (const Type type : {Type::f32, Type::f64, Type::f16, Type::bf16}) {
      expect_right_in_variants({type}, varied(in_every_layout(products), 0));
    }
  });
}

// Short enough for compute-sanitizer's racecheck.
TEST_P(MatmulVariants, IsCleanUnderSanitizers) {
  for (const Arithmetic arithmetic : arithmetics()) {
    if (is_complex(arithmetic.type)) continue;
    const Product aligned{72, 40, 136 + least_k(arithmetic)};
    const Product unaligned{.m = 17, .n = 33, .k = 601, .alpha = 2, .beta = 1, .widens = true};
    expect_right_in_variants(arithmetic, {aligned, in_layout(unaligned, 3)}, Which::own);
  }
  if (is_imitated_gpu()) return;
  EXPECT_TRUE(Trial(queue(), {Type::c32}, {9, 10, 11, {}, {}, {}, {1, 2}, {2, 1}}).check());
}

TROIKA_ON_EVERY_DEVICE(MatmulVariants);

}  // namespace
}  // namespace troika::test
