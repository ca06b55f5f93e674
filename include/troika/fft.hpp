#pragma once

#include <vector>

#include "troika/array.hpp"
#include "troika/queue.hpp"

namespace troika {

struct FftOptions {
  bool inverse = false;  ///< The inverse is scaled by 1/n and the forward transform is not, as in numpy.fft.
  std::vector<int> axes{};  ///< The axes to transform, negative from the end. None means the last.
};

/// The discrete Fourier transform of the c32 view `input` along the chosen axes, whose lengths are powers of
/// two. The other axes are a batch. `output` is c32 of the same shape, and may be or overlap `input`.
TROIKA_API void fft(const Queue& queue, const Array& input, const Array& output,
                    const FftOptions& options = {});

}  // namespace troika
