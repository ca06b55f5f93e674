#include <cmath>

#include "tests/c/support.hpp"

namespace troika::test {
namespace {

class CGroup : public CDeviceTest {
 protected:
  troika_array* view(Floats& values, const std::vector<int64_t>& shape, troika_type type = TROIKA_TYPE_F32,
                     const int64_t* strides = nullptr) {
    return make(troika_array_release, troika_host_borrow_array, static_cast<void*>(values.data()), type,
                static_cast<int>(shape.size()), shape.data(), strides);
  }
};
TROIKA_ON_EVERY_DEVICE(CGroup);

TEST_P(CGroup, SharesEveryOperationOnTheCallersMemory) {
  auto options = defaults(troika_group_options_init);
  options.chunk_bytes = 32;
  const troika_group* group = make(troika_group_release, troika_group_open, GetParam().c_str(), &options);
  Floats a{1, 2, 3, 4};
  Floats c(4, NAN);
  const std::array<int64_t, 2> transposed{4, 8};
  TROIKA_EXPECT_OK(troika_group_matmul(
      group, view(a, {2, 2}), view(a, {2, 2}, TROIKA_TYPE_F32, transposed.data()), view(c, {2, 2}), nullptr));
  EXPECT_EQ(c, (Floats{5, 11, 11, 25}));
  TROIKA_EXPECT_OK(troika_group_reduce(group, view(a, {4}), view(c, {}), nullptr));
  EXPECT_EQ(c[0], 10);
  TROIKA_EXPECT_OK(troika_group_dot(group, view(a, {4}), view(a, {4}), view(c, {}), nullptr));
  EXPECT_EQ(c[0], 30);
  const double weight = 3;
  const troika_filter* filter = make(troika_filter_release, troika_filter_create, 1, 1, &weight);
  TROIKA_EXPECT_OK(troika_group_convolve(group, view(a, {2, 2}), filter, view(c, {2, 2}), nullptr));
  EXPECT_EQ(c, (Floats{3, 6, 9, 12}));
  TROIKA_EXPECT_OK(
      troika_group_fft(group, view(a, {2}, TROIKA_TYPE_C32), view(c, {2}, TROIKA_TYPE_C32), nullptr));
  EXPECT_EQ(c, (Floats{4, 6, -2, -2}));
}

TEST(CGroups, NameBadArguments) {
  troika_group* group = nullptr;
  EXPECT_TRUE(refused(troika_group_open("cpu,cpu", nullptr, &group), "twice"));
  EXPECT_TRUE(refused(troika_group_open(nullptr, nullptr, &group), "specs"));
  Floats values(4);
  const int64_t extent = 2;
  const int64_t stride = 6;
  troika_array* array = nullptr;
  EXPECT_TRUE(refused(troika_host_borrow_array(values.data(), TROIKA_TYPE_F32, 1, &extent, &stride, &array),
                      "stride"));
}

}  // namespace
}  // namespace troika::test
