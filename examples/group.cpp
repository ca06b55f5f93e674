// Several devices share one product of matrices on the host: troika-example-group cuda:0,cpu
#include <algorithm>
#include <cstdio>
#include <troika/interop/host.hpp>
#include <troika/troika.hpp>
#include <vector>

int main(int argc, char** argv) try {
  using namespace troika;
  const DeviceGroup group = open_group(argc > 1 ? argv[1] : "auto");
  constexpr int side = 1024;
  const std::vector<float> a(side * side, 1);
  const std::vector<float> b(side * side, 2);
  std::vector<float> c(side * side);

  const GroupReport report = matmul(group, borrow_host_input(a, {side, side}),
                                    borrow_host_input(b, {side, side}), borrow_host_array(c, {side, side}));

  for (std::size_t i = 0; i < report.shares.size(); ++i)
    std::printf("%s did %.0f%%, ", group.devices()[i].info().id.c_str(), 100 * report.shares[i]);
  const bool is_right = std::ranges::count(c, 2 * side) == side * side;
  std::printf("and the product is: %s\n", is_right ? "right" : "wrong");
  return is_right ? 0 : 1;
} catch (const troika::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
