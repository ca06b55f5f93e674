#pragma once

#include "troika/array.hpp"
#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika {

/// Copies elements between any views, converting to the target's type. The source is broadcast to the
/// target's shape, and may overlap it. One of the two may be on another device, as in Queue::copy.
///
/// Floating targets round to nearest. Integer targets round to nearest, ties to even, and saturate; NaN gives
/// 0. A real source gives a complex target a zero imaginary part. Complex to real is refused.
TROIKA_API void copy(const Queue& queue, const Array& source, const Array& target);

/// The same, into a texture on the queue's device.
TROIKA_API void copy(const Queue& queue, const Array& source, const Texture& target);

/// Sets every element of any view to `value`, converted as by copy.
TROIKA_API void fill(const Queue& queue, Scalar value, const Array& target);

}  // namespace troika
