// The three formats, and what is refused.
#include "tests/kernels/sparse/fixture.hpp"
#include "tests/support/placed.hpp"

namespace troika::test {
namespace {

using Ints = std::vector<std::int32_t>;

class SparseFormats : public DeviceTest {
 protected:
  Array ints(const Ints& values) const { return queue().upload(values); }
  Array reals(const Doubles& values) const { return queue().upload(values); }

  void expect_holds(const SparseMatrix& matrix, const Sparse& expected) const {
    const Csr csr = matrix.to_csr(queue());
    EXPECT_EQ(matrix.shape(), (Shape{expected.height(), expected.width}));
    EXPECT_EQ(matrix.entries(), expected.values.size());
    EXPECT_EQ(queue().download<std::int32_t>(csr.offsets), expected.offsets);
    EXPECT_EQ(queue().download<std::int32_t>(csr.columns), expected.columns);
    EXPECT_EQ(queue().download<double>(csr.values), expected.values);
  }
};
TROIKA_ON_EVERY_DEVICE(SparseFormats);

TEST_P(SparseFormats, EachSortsAndAddsDuplicates) {
  const Sparse expected{4, {0, 2, 2, 3}, {0, 3, 1}, {2, 5, 0}};
  expect_holds({queue(), Coo{{3, 4}, ints({2, 0, 0, 2, 0}), ints({1, 3, 0, 1, 3}), reals({7, 1, 2, -7, 4})}},
               expected);
  expect_holds({queue(), Csr{{3, 4}, ints({0, 3, 3, 5}), ints({3, 0, 3, 1, 1}), reals({1, 2, 4, 7, -7})}},
               expected);
  expect_holds({queue(), Csc{{3, 4}, ints({0, 1, 3, 3, 5}), ints({0, 2, 2, 0, 0}), reals({2, 7, -7, 1, 4})}},
               expected);
}

TEST_P(SparseFormats, RandomEntriesSurviveEveryConversion) {
  std::mt19937_64 random{1};
  for (int trial = 0; trial < 24; ++trial) {
    const auto height = static_cast<std::int32_t>(random() % 40 + 1);
    const auto width = static_cast<std::int32_t>(random() % 40 + 1);
    const Doubles values = random_doubles(trial * trial, trial);
    Ints rows(values.size());
    Ints columns(values.size());
    for (std::int32_t& row : rows) row = static_cast<std::int32_t>(random() % height);
    for (std::int32_t& column : columns) column = static_cast<std::int32_t>(random() % width);
    const Sparse expected = reference::from_entries(height, width, rows, columns, values);

    const Placed any_rows{queue(),
                          static_cast<Type>(trial % 8),
                          {rows.size()},
                          Numbers(rows.begin(), rows.end()),
                          {.offset = 1, .gaps = {trial % 2}}};
    const SparseMatrix matrix{queue(), Coo{{height, width}, any_rows, ints(columns), reals(values)}};
    expect_holds(matrix, expected);
    expect_holds({queue(), matrix.to_coo(queue())}, expected);
    expect_holds({queue(), matrix.to_csc(queue())}, expected);
    expect_holds(matrix.transposed(queue()), reference::from_entries(width, height, columns, rows, values));
  }
}

TEST_P(SparseFormats, MemoryFollowsTheEntries) {
  std::vector<int> lengths(20000, 1);
  lengths[7] = 100000;
  const std::size_t before = device().memory_stats().used_bytes;
  const SparseMatrix matrix = upload_sparse(queue(), with_lengths(2'000'000'000, lengths));
  EXPECT_LT(device().memory_stats().used_bytes - before, 15 * matrix.entries());
}

TEST_P(SparseFormats, RefusesInWords) {
  const auto making = [&](const auto& entries) {
    return [=, this] { return SparseMatrix{queue(), entries}; };
  };
  const Array two = reals({1, 2});
  const Array huge = queue().upload(std::vector<std::uint64_t>{0, (1ULL << 32) + 1});
  EXPECT_TRUE(refuses("rows[1] is 3, but the matrix has 3 rows",
                      making(Coo{{3, 4}, ints({0, 3}), ints({0, 0}), two})));
  EXPECT_TRUE(refuses("columns[0] is -1", making(Coo{{3, 4}, ints({0, 0}), ints({-1, 0}), two})));
  EXPECT_TRUE(refuses("columns[1] is 4294967297", making(Csr{{1, 4}, ints({0, 2}), huge, two})));
  EXPECT_TRUE(refuses("rows[1] is 1, but the matrix has 1 rows",
                      making(Csc{{1, 2}, ints({0, 1, 2}), ints({0, 1}), two})));
  EXPECT_TRUE(refuses("offsets[0] is 1, but the first must be 0",
                      making(Csr{{1, 4}, ints({1, 2}), ints({0, 1}), two})));
  EXPECT_TRUE(refuses("offsets[2] is 2, but the one before is greater",
                      making(Csr{{2, 4}, ints({0, 3, 2}), ints({0, 1}), two})));
  EXPECT_TRUE(refuses("offsets[1] is 3, but there are 2 values",
                      making(Csr{{1, 4}, ints({0, 3}), ints({0, 1}), two})));
  EXPECT_TRUE(refuses("offsets has shape (2,), but must be a vector of 3",
                      making(Csr{{2, 4}, ints({0, 2}), ints({0, 1}), two})));
  EXPECT_TRUE(refuses("columns has shape (1,)", making(Coo{{3, 4}, ints({0, 0}), ints({0}), two})));
  EXPECT_TRUE(
      refuses("two extents below 2^31", making(Coo{{1, 1LL << 31}, ints({0, 0}), ints({0, 0}), two})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "rows is f64", making(Coo{{3, 4}, two, ints({0, 0}), two})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "values is c64, but must be f32 or f64",
                     making(Coo{{3, 4}, ints({0}), ints({0}), Array{device(), Type::c64, {1}}})));
}

}  // namespace
}  // namespace troika::test
