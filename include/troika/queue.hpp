#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "troika/array.hpp"
#include "troika/event.hpp"
#include "troika/graph.hpp"
#include "troika/host_span.hpp"
#include "troika/kernel.hpp"
#include "troika/launch.hpp"
#include "troika/pinned_buffer.hpp"
#include "troika/texture.hpp"

namespace troika {

namespace detail {
class QueueState;
}  // namespace detail

/// Rows of bytes in two buffers. A pitch is the distance between rows' starts; 0 means `row_bytes`.
struct Region {
  std::size_t row_bytes = 0;
  std::size_t rows = 1;
  std::size_t source_offset = 0;
  std::size_t source_pitch = 0;
  std::size_t target_offset = 0;
  std::size_t target_pitch = 0;
};

/// A device's stream of work: asynchronous and in order. Queues overlap, and Events order them.
/// A cheap shared handle, safe to use from many threads. Queued work keeps what it uses alive, and the last
/// handle's destructor waits for that work. A failure in queued work is thrown by the next call that waits.
class TROIKA_API Queue {
 public:
  explicit Queue(const Device& device);

  [[nodiscard]] const Device& device() const noexcept;

  // Transfers that wait: on return, earlier work and the transfer are done, and the host memory is free to
  // use. The host side is dense and row-major. A view that is not evenly spaced rows takes many small
  // transfers, so troika::copy a large one to a contiguous Array first.

  /// A new Array that holds `host`.
  [[nodiscard]] Array upload(ConstHostSpan host, const Shape& shape) const;
  /// A new one-dimensional Array that holds `host`.
  [[nodiscard]] Array upload(ConstHostSpan host) const;
  void upload(ConstHostSpan host, const Array& target) const;
  void upload(ConstHostSpan host, const Buffer& target, std::size_t target_offset = 0) const;
  void download(const Array& source, HostSpan host) const;
  void download(const Buffer& source, HostSpan host, std::size_t source_offset = 0) const;
  template <Element T>
  [[nodiscard]] std::vector<T> download(const Array& source) const {
    std::vector<T> host(static_cast<std::size_t>(source.size()));
    download(source, host);
    return host;
  }

  // Transfers that do not wait. They use the array's size_bytes() of `host`, from `host_offset` bytes on.

  Event upload_async(const PinnedBuffer& host, const Array& target, std::size_t host_offset = 0) const;
  Event download_async(const Array& source, const PinnedBuffer& host, std::size_t host_offset = 0) const;

  /// Copies bytes between regions that do not overlap. One of the buffers may be on another device: the call
  /// then first waits for the work already queued on that buffer, and returns with the copy done.
  void copy(const Buffer& source, const Buffer& target, const Region& region) const;
  /// Copies all of `source` to the start of `target`.
  void copy(const Buffer& source, const Buffer& target) const;
  /// Fills a texture with its size_bytes() of dense texels. To fill it from any Array, see troika::copy.
  void copy(const Buffer& source, const Texture& target, std::size_t source_offset = 0) const;

  /// Sets every byte. To set elements, see troika::fill.
  void fill(const Buffer& target, std::uint8_t value) const;
  void fill(const Buffer& target, std::uint8_t value, std::size_t offset, std::size_t bytes) const;

  /// Uninitialised workspace for work on this queue alone. Dropped scratch is reused at once, in queue order.
  [[nodiscard]] Buffer scratch(std::size_t bytes) const;
  [[nodiscard]] Array scratch(Type type, const Shape& shape) const;

  /// This queue's 1024 32-bit counters, by which a kernel's blocks can learn which of them is the last. They
  /// are zero whenever a kernel starts, so each kernel that counts must leave them so.
  [[nodiscard]] Buffer counters() const;

  /// Runs a kernel. The launch and the arguments are checked against the kernel and the device first.
  template <typename... Args>
    requires(std::is_constructible_v<Argument, const Args&> && ...)
  void launch(const Kernel& kernel, const Launch& launch, const Args&... arguments) const {
    launch_with(kernel, launch, std::array<Argument, sizeof...(Args)>{Argument{arguments}...});
  }
  /// The same, for a list of arguments that is built at run time.
  void launch_with(const Kernel& kernel, const Launch& launch, std::span<const Argument> arguments) const;

  void replay(const Graph& graph) const;

  /// An event that is done when everything queued so far is.
  [[nodiscard]] Event record() const;
  /// Makes later work wait for `event`. The host goes on, unless this is a GPU queue and the event comes from
  /// another backend or OpenCL context: then the call itself waits.
  void wait(const Event& event) const;
  /// Waits for everything queued so far.
  void finish() const;

  /// Keeps `buffer`'s memory from reuse until everything now in the native queue is done. Call it after
  /// queuing work of your own on the buffer through the handles of troika/interop.
  void keep_alive(const Buffer& buffer) const;

  bool operator==(const Queue&) const noexcept = default;

 private:
  friend struct detail::Access;
  explicit Queue(std::shared_ptr<detail::QueueState> state) : state_{std::move(state)} {}

  detail::Handle<detail::QueueState> state_;
};

}  // namespace troika
