#pragma once

#include <cstdint>

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

// Each function fills the view `output`, in row-major order, with elements `offset` onwards of the sequence
// that `seed` names. The generator is Philox4x32-10, and every device gives the same bits. Nothing waits.

/// Names one of the four functions.
enum class Distribution { bits, integers, uniform, normal };

struct RandomOptions {
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;  ///< In elements, so a sequence can be made in pieces of any size.
};

struct UniformOptions {
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;
  double low = 0;
  double high = 1;  ///< Never reached.
};

struct NormalOptions {
  std::uint64_t seed = 0;
  std::uint64_t offset = 0;
  double mean = 0;
  double deviation = 1;
};

/// Integers of any type, each of whose values is as likely.
TROIKA_API void random_bits(const Queue& queue, const Array& output, const RandomOptions& options = {});

/// Integers from `low` up to but not including `high`, all of which the output's type must hold.
TROIKA_API void random_integers(const Queue& queue, std::int64_t low, std::int64_t high, const Array& output,
                                const RandomOptions& options = {});

/// f32 or f64 values.
TROIKA_API void random_uniform(const Queue& queue, const Array& output, const UniformOptions& options = {});
TROIKA_API void random_normal(const Queue& queue, const Array& output, const NormalOptions& options = {});

}  // namespace troika
