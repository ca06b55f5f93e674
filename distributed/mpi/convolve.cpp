// A rank filters its band at once, which is right but for a strip at each end. Meanwhile it gathers the rows
// that those strips need, from however many ranks hold them, and then filters the strips again.
#include <algorithm>

#include "distributed/halo.hpp"
#include "distributed/mpi/parcel.hpp"

namespace troika::mpi {
namespace {

using distributed::Range;

class Bands {
 public:
  Bands(const State& state, const Array& image, const Filter& filter, const ConvolveOptions& options)
      : state_{state},
        image_{image},
        filter_{filter},
        options_{options},
        axis_{distributed::row_axis(image)},
        starts_{state.starts_of(image.shape()[axis_])} {}

  void filter_into(const Array& output) {
    Exchange exchange{state_};
    std::vector<Array> gathered;
    for (int rank = 0; rank < state_.size; ++rank) {
      for (const Range strip : strips_of(rank)) {
        if (rank == state_.rank)
          gathered.emplace_back(image_.device(), image_.type(),
                                distributed::with_extent(image_.shape(), axis_, widened(strip).size()));
        plan_gathering(exchange, rank, widened(strip), rank == state_.rank ? &gathered.back() : nullptr);
      }
    }
    if (may_overlap(image_, output)) state_.queue.wait(state_.transfers.record());
    troika::convolve(state_.queue, image_, filter_, output, options_);
    exchange.finish();
    auto rows = gathered.begin();
    for (const Range strip : strips_of(state_.rank)) {
      distributed::convolve_band(state_.queue, *rows++, axis_, strip.begin - widened(strip).begin, filter_,
                                 own_rows(output, strip), options_);
    }
  }

 private:
  [[nodiscard]] Range widened(Range strip) const {
    return distributed::with_halo(strip, starts_.back(), filter_, options_.border);
  }

  [[nodiscard]] Array own_rows(const Array& band, Range rows) const {
    return band.sliced(axis_, rows.begin - starts_[state_.rank], rows.end - starts_[state_.rank]);
  }

  [[nodiscard]] std::vector<Range> strips_of(int rank) const {
    const Range band{starts_[rank], starts_[rank + 1]};
    const std::int64_t halo = distributed::halo_of(filter_);
    if (halo == 0 || band.size() == 0 || band.size() == starts_.back()) return {};
    if (band.size() <= 2 * halo) return {band};
    return {{band.begin, band.begin + halo}, {band.end - halo, band.end}};
  }

  /// Adds this rank's part in bringing `rows`, which may go round the image, to `rank`.
  void plan_gathering(Exchange& exchange, int rank, Range rows, const Array* target) const {
    distributed::for_each_piece(rows, starts_, [&](int owner, Range source, Range place) {
      if (target == nullptr) {
        if (owner == state_.rank) exchange.send(rank, own_rows(image_, source));
      } else if (owner == state_.rank) {
        copy(state_.transfers, own_rows(image_, source), distributed::part(*target, axis_, place));
      } else {
        exchange.receive(owner, distributed::part(*target, axis_, place));
      }
    });
  }

  const State& state_;
  const Array& image_;
  const Filter& filter_;
  const ConvolveOptions& options_;
  int axis_;
  std::vector<std::int64_t> starts_;
};

}  // namespace

void convolve(const Communicator& communicator, const Array& image, const Filter& filter, const Array& output,
              const ConvolveOptions& options) {
  collectively(communicator, [&](const State& state) {
    state.require_on_device("mpi::convolve", "the image", image);
    const Shape row = distributed::with_extent(image.shape(), distributed::row_axis(image), 1);
    std::array<std::int64_t, 8> facts{static_cast<std::int64_t>(image.type()), filter.shape()[0],
                                      filter.shape()[1], static_cast<std::int64_t>(options.border)};
    std::ranges::copy(row, facts.begin() + 4);
    state.require_same("mpi::convolve",
                       "the image's type, the shape of its rows, the filter's shape or the border", facts);
    Bands{state, image, filter, options}.filter_into(output);
  });
}

}  // namespace troika::mpi
