// One product on a device, with what the reference expects of it. It can be run and judged many times.
#pragma once

#include <gtest/gtest.h>

#include "reference/matmul.hpp"
#include "tests/kernels/matmul/product.hpp"

namespace troika::test {

/// Every byte of an operand's buffer that is not an element is 0xFF, which is NaN in every type, and so is
/// all of `c` where beta is 0. The host lays the buffers out, so no kernel runs but matmul's own.
class Trial {
 public:
  Trial(const Queue& queue, Arithmetic arithmetic, const Product& product);

  /// Resets `c`, multiplies, and judges. A failure, or an exception, names the variant and the product.
  [[nodiscard]] testing::AssertionResult check(const std::string& variant = {}) const;

  /// Resets `c`, multiplies, and returns c's whole buffer.
  [[nodiscard]] std::vector<std::byte> run(Precision precision, const std::string& variant = {}) const;

  /// The same, but returns the errors of one period of `c`.
  [[nodiscard]] reference::Errors measure(Precision precision, const std::string& variant = {}) const;

  // The steps of check, for tests that put something else between them.
  void reset() const;
  void multiply(const Queue& queue, Precision precision, const std::string& variant = {}) const;
  [[nodiscard]] testing::AssertionResult judge() const;
  [[nodiscard]] const Array& result() const { return operands_[2].array; }

  /// Takes the data, and so the expectations, of a product that differs in nothing else.
  void take_data_of(const Trial& other);

 private:
  struct Operand {
    Array array;  ///< With both axes of a matrix, even for a vector.
    reference::Placement placement;
    reference::Matrices period;
    std::vector<std::byte> image;  ///< Of the buffer, before a product.
  };

  /// Into `downloaded_`, since fresh memory for a large `c` costs more than the transfer.
  std::vector<std::byte>& download(const Operand& operand) const;
  [[nodiscard]] std::string description() const;

  Queue queue_;
  Arithmetic arithmetic_;
  Product product_;
  std::vector<Operand> operands_;  ///< a, b and c.
  reference::Sums sums_;
  reference::Tolerance tolerance_;
  std::vector<std::byte> exact_image_;  ///< Of c's buffer after a product of integers.
  mutable std::vector<std::byte> downloaded_;
};

}  // namespace troika::test
