// What filtering a band of an image's rows needs of the others.
//
// A band is filtered together with its halo, as if that were a whole image, and the halo's own results are
// dropped. Where the halo ends at the image's edge, the border then does what it would for the whole.
#pragma once

#include <algorithm>

#include "distributed/range.hpp"
#include "troika/convolve.hpp"
#include "troika/copy.hpp"

namespace troika::distributed {

[[nodiscard]] inline int row_axis(const Array& image) {
  if (image.rank() < 2 || image.rank() > 4) {
    throw Error{
        ErrorCode::invalid_argument,
        "convolve: the image has shape " + to_string(image.shape()) +
            ", but must be (rows, columns), (rows, columns, channels) or (batch, rows, columns, channels)"};
  }
  return image.rank() == 4 ? 1 : 0;
}

[[nodiscard]] inline std::int64_t halo_of(const Filter& filter) { return filter.shape()[0] / 2; }

/// The band and its halo. Only with Border::wrap does that reach past the image's `rows`.
[[nodiscard]] inline Range with_halo(Range band, std::int64_t rows, const Filter& filter, Border border) {
  const Range wide{band.begin - halo_of(filter), band.end + halo_of(filter)};
  return border == Border::wrap ? wide
                                : Range{std::max<std::int64_t>(wide.begin, 0), std::min(wide.end, rows)};
}

/// Cuts `rows`, which may go round the image any number of times, at the `starts` of its bands, whose last is
/// its height. Calls `visit(band, source, target)` with each piece's rows in the image and within `rows`.
template <typename Visit>
void for_each_piece(Range rows, const std::vector<std::int64_t>& starts, const Visit& visit) {
  const std::int64_t height = starts.back();
  for (std::int64_t done = 0; done < rows.size();) {
    const std::int64_t first = ((rows.begin + done) % height + height) % height;
    const int band = owner_of(starts, first);
    const std::int64_t count = std::min(starts[band + 1] - first, rows.size() - done);
    visit(band, Range{first, first + count}, Range{done, done + count});
    done += count;
  }
}

/// Filters `wide`, and writes its rows from `skipped` on to `band`.
inline void convolve_band(const Queue& queue, const Array& wide, int axis, std::int64_t skipped,
                          const Filter& filter, const Array& band, const ConvolveOptions& options) {
  if (wide.shape() == band.shape()) return convolve(queue, wide, filter, band, options);
  const Array all = queue.scratch(band.type(), wide.shape());
  convolve(queue, wide, filter, all, options);
  copy(queue, all.sliced(axis, skipped, skipped + band.shape()[axis]), band);
}

}  // namespace troika::distributed
