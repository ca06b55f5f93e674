#pragma once

#include <cstdint>

#include "kernels/fft/pass.hpp"
#include "kernels/fft/tables.hpp"

namespace troika::kernels {

/// FftForm::tangled as a trip through memory of its own: writing it, or for the inverse, reading it.
class Tangler {
 public:
  /// In the unit of FftVersion::cost.
  static constexpr double cost = 1;

  Tangler(const Device& device, Type type, std::int64_t length, bool inverse);

  /// The places have one dense lane. Each slab of `output` starts where that of `input` does, or they are
  /// apart.
  void operator()(const Queue& queue, std::int64_t slabs, const FftPlace& input,
                  const FftPlace& output) const;

 private:
  Kernel kernel_;
  SplitRoots roots_;
  std::int64_t length_;
  bool inverse_;
};

}  // namespace troika::kernels
