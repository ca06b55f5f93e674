#include "tests/kernels/matmul/fixture.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "reference/formats.hpp"
#include "tests/support/large.hpp"

namespace troika::test {

bool MatmulTest::has(Arithmetic arithmetic) const {
  return (reference::part_type(arithmetic.type) != Type::f64 || device().info().has_f64) &&
         matmul_precision(device(), arithmetic.precision) == arithmetic.precision;
}

std::vector<Arithmetic> MatmulTest::arithmetics() const {
  std::vector<Arithmetic> all;
  for (const Type type : {Type::f32, Type::f16, Type::bf16, Type::f64, Type::c32, Type::c64}) {
    all.push_back({type});
    if (reference::part_type(type) != Type::f32) continue;
    all.insert(all.end(), {{type, Precision::tf32}, {type, Precision::split}});
  }
  std::erase_if(all, [&](Arithmetic arithmetic) { return !has(arithmetic); });
  return all;
}

std::vector<Arithmetic> MatmulTest::affordable_arithmetics() const {
  return is_imitated_gpu() ? std::vector{Arithmetic{}} : arithmetics();
}

std::string MatmulTest::usual_variant() const {
  return is_imitated_gpu() ? matmul_variants(device(), Type::f32).back() : "";
}

void MatmulTest::expect_right(const std::vector<Product>& products) const {
  for (const Arithmetic arithmetic : affordable_arithmetics()) {
    int failures = 0;
    for (const Product& product : products) {
      const testing::AssertionResult verdict = Trial{queue(), arithmetic, product}.check(usual_variant());
      EXPECT_TRUE(verdict);
      if (!verdict && ++failures == 3) break;
    }
  }
}

std::vector<std::string> MatmulTest::variants(Arithmetic arithmetic, const Product& product) const {
  const char* pattern = std::getenv("TROIKA_TEST_VARIANTS");
  const Type type = reference::part_type(arithmetic.type);
  const std::vector<std::string> all = matmul_variants(device(), type, arithmetic.precision);
  const auto is_affordable = [&](std::size_t index) {
    if (!is_imitated_gpu() || !why_not_large(device(), 0)) return true;
    const auto turn = static_cast<std::size_t>(type);
    if (type == Type::f32 && all[index] == usual_variant()) return true;
    return (type == Type::f32 || index == turn % all.size()) &&
           static_cast<int>((turn + index) % layouts) == layout_of(product);
  };
  std::vector<std::string> chosen;
  for (std::size_t index = 0; index < all.size(); ++index) {
    const bool is_wanted = pattern == nullptr || testing::Value(all[index], testing::ContainsRegex(pattern));
    if (is_wanted && is_affordable(index)) chosen.push_back(all[index]);
  }
  return chosen;
}

std::vector<std::string> MatmulTest::own_variants(Arithmetic arithmetic, const Product& product) const {
  std::vector<std::string> names = variants(arithmetic, product);
  if (arithmetic.precision == Precision::full) return names;
  for (const std::string& shared : matmul_variants(device(), arithmetic.type)) std::erase(names, shared);
  return names;
}

void MatmulTest::expect_right_in_variants(Arithmetic arithmetic, const std::vector<Product>& products,
                                          Which which) const {
  constexpr int most_reports = 3;
  EXPECT_FALSE(matmul_variants(device(), arithmetic.type, arithmetic.precision).empty());
  std::map<std::string, int> failures;
  for (const Product& product : products) {
    const std::vector<std::string> names =
        which == Which::all ? variants(arithmetic, product) : own_variants(arithmetic, product);
    if (names.empty()) continue;
    const Trial trial{queue(), arithmetic, product};
    for (const std::string& name : names) {
      const testing::AssertionResult verdict = trial.check(name);
      if (!verdict && ++failures[name] <= most_reports) ADD_FAILURE() << verdict.message();
    }
  }
  for (const auto& [name, count] : failures) {
    ADD_FAILURE() << "variant " << name << " failed " << count << " of " << products.size() << " products in "
                  << to_string(arithmetic);
  }
}

std::vector<Product> in_every_layout(const std::vector<Product>& products) {
  std::vector<Product> all;
  for (const Product& product : products) {
    for (int layout = 0; layout < layouts; ++layout) all.push_back(in_layout(product, layout));
  }
  return all;
}

}  // namespace troika::test
