// That every option reaches scan, sort and random numbers. tests/kernels checks the values.
#include "reference/philox.hpp"
#include "tests/c/support.hpp"

namespace troika::test {
namespace {

using Longs = std::vector<std::int64_t>;

class CPrimitives : public CDeviceTest {
 protected:
  /// Whether `array` holds the two elements of a sequence from `offset` on.
  template <typename T>
  bool holds(const troika_array* array, const reference::Draw& draw, std::uint64_t offset) {
    return download<T>(array) == std::vector{static_cast<T>(reference::drawn(draw, offset)),
                                             static_cast<T>(reference::drawn(draw, offset + 1))};
  }
};
TROIKA_ON_BACKEND(CPrimitives, Backend::cpu);

TEST_P(CPrimitives, Scan) {
  troika_array* input = upload({1, 2, 3, 4}, {2, 2});
  troika_array* sums = upload(Floats(4), {2, 2});
  TROIKA_EXPECT_OK(troika_scan(c_queue, input, sums, nullptr));
  EXPECT_EQ(download(sums), (Floats{1, 3, 6, 10}));
  troika_scan_options options = defaults(troika_scan_options_init);
  EXPECT_EQ(options.axis, TROIKA_ALL_AXES);
  options.exclusive = 1;
  options.axis = -1;
  TROIKA_EXPECT_OK(troika_scan(c_queue, input, sums, &options));
  EXPECT_EQ(download(sums), (Floats{0, 1, 0, 3}));

  troika_type type = 0;
  TROIKA_EXPECT_OK(troika_scan_type(TROIKA_TYPE_U8, &type));
  EXPECT_EQ(type, TROIKA_TYPE_U64);
}

TEST_P(CPrimitives, Sort) {
  troika_array* keys = upload({2, 1, 3, 4}, {2, 2});
  troika_array* sorted = upload(Floats(4), {2, 2});
  troika_array* indices = upload(Longs(4), {2, 2});
  TROIKA_EXPECT_OK(troika_sort(c_queue, keys, sorted, nullptr));
  EXPECT_EQ(download(sorted), (Floats{1, 2, 3, 4}));

  troika_sort_options options = defaults(troika_sort_options_init);
  options.descending = 1;
  TROIKA_EXPECT_OK(troika_argsort(c_queue, keys, indices, &options));
  EXPECT_EQ(download<std::int64_t>(indices), (Longs{0, 1, 1, 0}));
  options.axis = 0;
  TROIKA_EXPECT_OK(
      troika_sort_pairs(c_queue, keys, upload(Longs{5, 6, 7, 8}, {2, 2}), sorted, indices, &options));
  EXPECT_EQ(download(sorted), (Floats{3, 4, 2, 1}));
  EXPECT_EQ(download<std::int64_t>(indices), (Longs{7, 8, 5, 6}));
}

TEST_P(CPrimitives, RandomIntegers) {
  troika_array* values = upload(Longs(2), {2});
  TROIKA_EXPECT_OK(troika_random_bits(c_queue, values, nullptr));
  EXPECT_TRUE(holds<std::int64_t>(values, {Distribution::bits, Type::i64}, 0));
  troika_random_options options = defaults(troika_random_options_init);
  options.seed = UINT64_MAX;
  options.offset = 5;
  TROIKA_EXPECT_OK(troika_random_integers(c_queue, -9, 900, values, &options));
  EXPECT_TRUE(holds<std::int64_t>(values, {Distribution::integers, Type::i64, UINT64_MAX, -9, 900}, 5));
  EXPECT_TRUE(refused(troika_random_integers(c_queue, 1, 0, values, nullptr), "below high"));
}

TEST_P(CPrimitives, RandomReals) {
  troika_array* values = upload(Floats(2), {2});
  troika_uniform_options uniform = defaults(troika_uniform_options_init);
  TROIKA_EXPECT_OK(troika_random_uniform(c_queue, values, &uniform));
  EXPECT_TRUE(holds<float>(values, {Distribution::uniform, Type::f32}, 0));
  uniform = {sizeof uniform, 3, 5, -2, 7};
  TROIKA_EXPECT_OK(troika_random_uniform(c_queue, values, &uniform));
  EXPECT_TRUE(holds<float>(values, {Distribution::uniform, Type::f32, 3, -2, 7}, 5));

  troika_normal_options normal = defaults(troika_normal_options_init);
  TROIKA_EXPECT_OK(troika_random_normal(c_queue, values, &normal));
  EXPECT_TRUE(holds<float>(values, {Distribution::normal, Type::f32}, 0));
  normal = {sizeof normal, 3, 5, -2, 7};
  TROIKA_EXPECT_OK(troika_random_normal(c_queue, values, &normal));
  EXPECT_TRUE(holds<float>(values, {Distribution::normal, Type::f32, 3, -2, 7}, 5));
}

}  // namespace
}  // namespace troika::test
