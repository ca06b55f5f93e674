// Uploads and downloads: any view becomes pitched copies.
#include <cstring>
#include <functional>
#include <vector>

#include "core/access.hpp"
#include "core/extent.hpp"
#include "core/fail.hpp"
#include "core/queue_state.hpp"
#include "core/staged_transfer.hpp"

namespace troika {

using detail::Access;
using detail::Storage;

namespace {

enum class Direction { upload, download };

std::string_view name_of(Direction direction) {
  return direction == Direction::upload ? "Queue::upload" : "Queue::download";
}

struct Axis {
  std::int64_t extent;
  std::int64_t stride;  ///< In bytes.
};

/// A view as equal pieces, each `rows` rows of `row_bytes`; the `outer` axes lead from piece to piece.
struct Pieces {
  explicit Pieces(const Array& array) : row_bytes{static_cast<std::int64_t>(size_of(array.type()))} {
    start = array.offset() * row_bytes;
    for (int axis = 0; axis < array.rank(); ++axis) {
      if (array.shape()[axis] == 1) continue;
      const Axis next{array.shape()[axis], array.strides()[axis] * row_bytes};
      if (!outer.empty() && outer.back().stride == next.extent * next.stride) {
        outer.back() = {outer.back().extent * next.extent, next.stride};
      } else {
        outer.push_back(next);
      }
    }
    if (!outer.empty() && outer.back().stride == row_bytes) row_bytes *= pop().extent;
    rows = !outer.empty() && outer.back().stride >= row_bytes ? pop() : Axis{1, row_bytes};
  }

  /// Calls `run` with the copy of each piece. `view` locates the array's buffer, and `host` is dense.
  void for_each(Direction direction, backend::Location view, std::byte* host,
                const std::function<void(const backend::Copy&)>& run) const {
    std::int64_t count = 1;
    for (const Axis& axis : outer) count *= axis.extent;
    const auto width = static_cast<std::size_t>(row_bytes);
    const auto height = static_cast<std::size_t>(rows.extent);
    for (std::int64_t piece = 0; piece < count; ++piece) {
      backend::Location in_view{view.base, view.on_host, view.offset + start,
                                static_cast<std::size_t>(rows.stride)};
      std::int64_t rest = piece;
      for (auto axis = outer.rbegin(); axis != outer.rend(); rest /= axis->extent, ++axis) {
        in_view.offset += rest % axis->extent * axis->stride;
      }
      const backend::Location dense{host, true, piece * height * width, width};
      run(direction == Direction::upload ? backend::Copy{dense, in_view, width, height}
                                         : backend::Copy{in_view, dense, width, height});
    }
  }

  std::int64_t row_bytes;
  std::int64_t start = 0;
  Axis rows{};
  std::vector<Axis> outer;

 private:
  Axis pop() {
    const Axis last = outer.back();
    outer.pop_back();
    return last;
  }
};

Array bytes_of(const Buffer& buffer, std::size_t offset, std::size_t bytes) {
  return {buffer, Type::u8, {bytes}, {1}, offset};
}

void check_array(const Queue& queue, Direction direction, const Array& array) {
  Access::state(queue).check_owns(name_of(direction), "the device's side", Access::state(array.buffer()));
  if (direction == Direction::upload && may_overlap_itself(array)) {
    refuse("Queue::upload: the target cannot be written, since its strides {} repeat elements",
           to_string(array.strides()));
  }
}

template <typename Byte>
void check_host(Direction direction, BasicHostSpan<Byte> host, Type type, const Shape& shape) {
  if (host.type() && host.type() != type) {
    refuse("{}: the host's elements are {}, but the array's are {}", name_of(direction),
           name_of(*host.type()), name_of(type));
  }
  if (host.bytes().size() != shape.size() * size_of(type)) {
    refuse("{}: the host's side is {} bytes, but {} of shape {} is {}", name_of(direction),
           host.bytes().size(), name_of(type), to_string(shape), shape.size() * size_of(type));
  }
}

void check_range(Direction direction, std::string_view what, std::size_t size, std::size_t offset,
                 std::size_t bytes) {
  if (offset > size || bytes > size - offset) {
    refuse("{}: {} bytes from byte {} reach outside the {}'s {} bytes", name_of(direction), bytes, offset,
           what, size);
  }
}

/// `pinned` is the storage that `host` points into, if any.
void submit_copies(const Queue& queue, Direction direction, const Array& array, std::byte* host,
                   Storage* pinned) {
  if (array.size() == 0) return;
  const std::array buffers{&Access::state(array.buffer()), pinned};
  Pieces{array}.for_each(direction, {buffers[0]->memory().handle}, host, [&](const backend::Copy& copy) {
    Access::state(queue).submit(copy, std::span{buffers}.first(pinned != nullptr ? 2 : 1));
  });
}

void transfer(const Queue& queue, Direction direction, const Array& array, std::byte* host);

/// For a view that fills its extent in another order, as a transpose does: one transfer, reordered on the
/// host.
void transfer_reordered(const Queue& queue, Direction direction, const Array& array, std::byte* host) {
  const detail::Extent extent = detail::extent_of(array);
  const Array whole = bytes_of(array.buffer(), extent.begin, extent.size());
  std::vector<std::byte> image(extent.size());
  if (direction == Direction::download) transfer(queue, direction, whole, image.data());
  Pieces pieces{array};
  pieces.start -= static_cast<std::int64_t>(extent.begin);
  pieces.for_each(direction, {image.data(), true}, host, [](const backend::Copy& copy) {
    for (std::size_t row = 0; row < copy.rows; ++row) {
      std::memcpy(copy.target.address(row), copy.source.address(row), copy.row_bytes);
    }
  });
  if (direction == Direction::upload) transfer(queue, direction, whole, image.data());
}

/// Returns with the queue finished.
void transfer(const Queue& queue, Direction direction, const Array& array, std::byte* host) {
  detail::Timeline& timeline = *Access::state(queue).timeline(name_of(direction));
  check_array(queue, direction, array);
  const std::size_t bytes = array.size_bytes();
  if (!array.is_contiguous() && detail::extent_of(array).size() <= bytes) {
    transfer_reordered(queue, direction, array, host);
    return;
  }
  try {
    if (array.is_contiguous() && detail::staging_pays(queue.device().info(), bytes)) {
      const Array flat = bytes_of(array.buffer(), detail::extent_of(array).begin, bytes);
      direction == Direction::upload ? detail::staged_upload(queue, {host, bytes}, flat)
                                     : detail::staged_download(queue, flat, {host, bytes});
    } else {
      submit_copies(queue, direction, array, host, nullptr);
    }
  } catch (...) {
    attempt([&] { timeline.finish(); });  // Pieces already queued must not outlive the host's memory.
    throw;
  }
  queue.finish();
}

Event transfer_async(const Queue& queue, Direction direction, const Array& array, const PinnedBuffer& host,
                     std::size_t host_offset) {
  check_array(queue, direction, array);
  Access::state(queue).check_owns(name_of(direction), "the PinnedBuffer", Access::state(host));
  check_range(direction, "PinnedBuffer", host.size(), host_offset, array.size_bytes());
  submit_copies(queue, direction, array, host.data() + host_offset, &Access::state(host));
  return Access::state(queue).record();
}

/// A Copy does not tell reading from writing by type. An upload only reads through this.
std::byte* address_of(ConstHostSpan host) { return const_cast<std::byte*>(host.bytes().data()); }

Type element_type(ConstHostSpan host) {
  if (!host.type())
    refuse("Queue::upload: the host's elements have no Type; make the Array, then upload into it");
  return *host.type();
}

}  // namespace

Array Queue::upload(ConstHostSpan host, const Shape& shape) const {
  check_host(Direction::upload, host, element_type(host), shape);
  Array array{device(), element_type(host), shape};
  upload(host, array);
  return array;
}

Array Queue::upload(ConstHostSpan host) const {
  return upload(host, Shape{host.bytes().size() / size_of(element_type(host))});
}

void Queue::upload(ConstHostSpan host, const Array& target) const {
  check_host(Direction::upload, host, target.type(), target.shape());
  transfer(*this, Direction::upload, target, address_of(host));
}

void Queue::upload(ConstHostSpan host, const Buffer& target, std::size_t target_offset) const {
  check_range(Direction::upload, "buffer", target.size(), target_offset, host.bytes().size());
  transfer(*this, Direction::upload, bytes_of(target, target_offset, host.bytes().size()), address_of(host));
}

void Queue::download(const Array& source, HostSpan host) const {
  check_host(Direction::download, host, source.type(), source.shape());
  transfer(*this, Direction::download, source, host.bytes().data());
}

void Queue::download(const Buffer& source, HostSpan host, std::size_t source_offset) const {
  check_range(Direction::download, "buffer", source.size(), source_offset, host.bytes().size());
  transfer(*this, Direction::download, bytes_of(source, source_offset, host.bytes().size()),
           host.bytes().data());
}

Event Queue::upload_async(const PinnedBuffer& host, const Array& target, std::size_t host_offset) const {
  return transfer_async(*this, Direction::upload, target, host, host_offset);
}

Event Queue::download_async(const Array& source, const PinnedBuffer& host, std::size_t host_offset) const {
  return transfer_async(*this, Direction::download, source, host, host_offset);
}

}  // namespace troika
