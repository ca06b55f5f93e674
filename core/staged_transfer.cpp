#include "core/staged_transfer.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <optional>
#include <thread>
#include <vector>

namespace troika::detail {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{4} << 20;
constexpr std::size_t min_chunks = 8;

/// How many chunks the host copies at once. A few cores saturate the link.
std::size_t host_lanes() {
  static const std::size_t lanes = std::min(std::thread::hardware_concurrency() / 2, 6U);
  return lanes;
}

/// A transfer cut into chunks, which take turns in the slots of one pinned buffer.
class Ring {
 public:
  explicit Ring(const Array& array)
      : array_{array}, pinned_{array.device(), slots() * chunk_bytes}, copies_(slots()) {}

  /// Two more than the host's lanes, for the device to work on meanwhile.
  static std::size_t slots() { return host_lanes() + 2; }
  [[nodiscard]] std::size_t chunks() const { return (array_.size_bytes() + chunk_bytes - 1) / chunk_bytes; }
  [[nodiscard]] Array part(std::size_t chunk) const {
    return array_.sliced(0, chunk * chunk_bytes, std::min((chunk + 1) * chunk_bytes, array_.size_bytes()));
  }
  [[nodiscard]] const PinnedBuffer& pinned() const { return pinned_; }
  static std::size_t slot_offset(std::size_t chunk) { return chunk % slots() * chunk_bytes; }
  [[nodiscard]] std::byte* slot(std::size_t chunk) const { return pinned_.data() + slot_offset(chunk); }

  /// Starts the host's half of a chunk, on a thread of its own if one can be had.
  void start_copy(std::size_t chunk, std::byte* to, const std::byte* from) {
    copies_[chunk % slots()] =
        std::async(std::launch::async | std::launch::deferred,
                   [to, from, bytes = part(chunk).size_bytes()] { std::memcpy(to, from, bytes); });
  }
  /// Waits for the host's copy in this chunk's slot, if there is one.
  void end_copy(std::size_t chunk) {
    if (std::future<void>& copy = copies_[chunk % slots()]; copy.valid()) copy.get();
  }

 private:
  Array array_;
  PinnedBuffer pinned_;
  std::vector<std::future<void>> copies_;  ///< Last, so that an exception waits for them before all else.
};

}  // namespace

bool staging_pays(const DeviceInfo& device, std::size_t bytes) {
  return device.kind == DeviceKind::gpu && bytes >= min_chunks * chunk_bytes && host_lanes() > 0;
}

void staged_upload(const Queue& queue, std::span<const std::byte> host, const Array& target) {
  Ring ring{target};
  std::vector<std::optional<Event>> sent(Ring::slots());
  for (std::size_t step = 0; step < ring.chunks() + host_lanes(); ++step) {
    if (step >= host_lanes()) {
      const std::size_t chunk = step - host_lanes();
      ring.end_copy(chunk);
      sent[chunk % sent.size()] =
          queue.upload_async(ring.pinned(), ring.part(chunk), Ring::slot_offset(chunk));
    }
    if (step < ring.chunks()) {
      if (const std::optional<Event>& earlier = sent[step % sent.size()]) earlier->wait();
      ring.start_copy(step, ring.slot(step), host.data() + step * chunk_bytes);
    }
  }
}

void staged_download(const Queue& queue, const Array& source, std::span<std::byte> host) {
  constexpr std::size_t ahead = 2;
  Ring ring{source};
  std::vector<std::optional<Event>> fetched(Ring::slots());
  for (std::size_t step = 0; step < ring.chunks() + ahead; ++step) {
    if (step >= ahead) {
      const std::size_t chunk = step - ahead;
      fetched[chunk % fetched.size()]->wait();
      ring.start_copy(chunk, host.data() + chunk * chunk_bytes, ring.slot(chunk));
    }
    if (step < ring.chunks()) {
      ring.end_copy(step);
      fetched[step % fetched.size()] =
          queue.download_async(ring.part(step), ring.pinned(), Ring::slot_offset(step));
    }
  }
  for (std::size_t slot = 0; slot < Ring::slots(); ++slot) ring.end_copy(slot);
}

}  // namespace troika::detail
