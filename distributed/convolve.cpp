// A group shares a batch of small images, or else the rows of each image.
#include "distributed/halo.hpp"
#include "distributed/sharing.hpp"

namespace troika {
namespace distributed {
namespace {

/// A band has this many times its halo's rows, if they fit.
constexpr std::int64_t useful_halos = 32;
/// In a lower band, the strips at its ends would be most of the work.
constexpr std::int64_t direct_halos = 8;

/// The rows of `range`, which may go round the image any number of times.
Array wrapped_rows(const Array& image, int axis, Range range) {
  const std::int64_t rows = image.shape()[axis];
  if (range.begin >= 0 && range.end <= rows) return part(image, axis, range);
  const Queue queue{image.device()};
  Array gathered{image.device(), image.type(), with_extent(image.shape(), axis, range.size())};
  for_each_piece(range, {0, rows}, [&](int /*band*/, Range source, Range target) {
    copy(queue, part(image, axis, source), part(gathered, axis, target));
  });
  queue.finish();
  return gathered;
}

/// As convolve_band, but straight into `band`, and then again for the strips at its ends. On a CPU that saves
/// a copy of the band, which would cost as much as a small filter does.
void convolve_band_directly(const Queue& queue, const Array& wide, int axis, std::int64_t skipped,
                            const Filter& filter, const Array& band, const ConvolveOptions& options) {
  const std::int64_t halo = halo_of(filter);
  const std::int64_t rows = band.shape()[axis];
  const std::int64_t end = skipped + rows;
  convolve(queue, part(wide, axis, {skipped, end}), filter, band, options);
  if (skipped > 0) {
    convolve_band(queue, part(wide, axis, {0, skipped + 2 * halo}), axis, skipped, filter,
                  part(band, axis, {0, halo}), options);
  }
  if (end < wide.shape()[axis]) {
    convolve_band(queue, part(wide, axis, {end - 2 * halo, wide.shape()[axis]}), axis, halo, filter,
                  part(band, axis, {rows - halo, rows}), options);
  }
}

void filter_all(Sharing& sharing, const Array& image, const Filter& filter, const Array& output,
                const ConvolveOptions& options) {
  const std::size_t bytes = image.size_bytes() + output.size_bytes();
  const std::int64_t images = image.rank() == 4 ? image.shape()[0] : 1;
  if (images > 1 && bytes / images > sharing.chunk_bytes() / 4) {
    for (std::int64_t i = 0; i < images; ++i)
      filter_all(sharing, image.selected(0, i), filter, output.selected(0, i), options);
    return;
  }
  const int axis = images > 1 ? 0 : row_axis(image);
  const std::int64_t units = image.shape()[axis];
  const auto cut = [&](Range band) {
    const bool needs_halo = images == 1 && band.size() < units;
    const Range wide = needs_halo ? with_halo(band, units, filter, options.border) : band;
    return Chunk{{wrapped_rows(image, axis, wide)},
                 {part(output, axis, band)},
                 [&, skipped = band.begin - wide.begin](const Queue& queue, auto in, auto out) {
                   const bool is_direct = queue.device().backend() == Backend::cpu &&
                                          out[0].shape()[axis] >= direct_halos * halo_of(filter);
                   (is_direct ? convolve_band_directly : convolve_band)(queue, in[0], axis, skipped, filter,
                                                                        out[0], options);
                 }};
  };
  sharing.run({.work = convolve_work(image.type(), image.shape(), filter),
               .units = units,
               .bytes = bytes,
               .cut = cut,
               .useful_units = images > 1 ? 1 : useful_halos * halo_of(filter)});
}

}  // namespace
}  // namespace distributed

GroupReport convolve(const DeviceGroup& group, const Array& image, const Filter& filter, const Array& output,
                     const ConvolveOptions& options) {
  distributed::Sharing sharing{"convolve", group};
  sharing.input("image", image);
  sharing.output("output", output, image.shape());
  if (image.size() == 0) {
    convolve(sharing.host(), image, filter, output, options);
  } else {
    distributed::filter_all(sharing, image, filter, output, options);
  }
  return sharing.finish();
}

}  // namespace troika
