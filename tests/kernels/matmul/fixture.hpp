// What the tests of matmul share.
#pragma once

#include <string>
#include <vector>

#include "tests/kernels/matmul/trial.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {

class MatmulTest : public DeviceTest {
 protected:
  /// Whether the device has the type, and has the precision as more than a permission.
  [[nodiscard]] bool has(Arithmetic arithmetic) const;
  /// All that the device has.
  [[nodiscard]] std::vector<Arithmetic> arithmetics() const;
  /// The same, but only true f32 on an imitated GPU. For tests of what lies above the kernels.
  [[nodiscard]] std::vector<Arithmetic> affordable_arithmetics() const;

  /// The variant for such tests: the library's choice, but always the same one on an imitated GPU.
  [[nodiscard]] std::string usual_variant() const;

  /// Checks the usual variant on each product, in each of affordable_arithmetics.
  void expect_right(const std::vector<Product>& products) const;

  /// Those of matmul_variants that match $TROIKA_TEST_VARIANTS, if that is set. Without TROIKA_TEST_LARGE, an
  /// imitated GPU has the usual variant in every layout; and in one layout each, the others of f32 and one of
  /// each other type.
  [[nodiscard]] std::vector<std::string> variants(Arithmetic arithmetic, const Product& product) const;

  /// The same, less those that a lower precision shares with true f32.
  [[nodiscard]] std::vector<std::string> own_variants(Arithmetic arithmetic, const Product& product) const;

  enum class Which { all, own };

  /// Checks each product in each of those. Only a variant's first few failures are spelt out.
  void expect_right_in_variants(Arithmetic arithmetic, const std::vector<Product>& products,
                                Which which = Which::all) const;
};

/// Each product in each of the four layouts.
[[nodiscard]] std::vector<Product> in_every_layout(const std::vector<Product>& products);

}  // namespace troika::test
