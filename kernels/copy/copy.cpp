#include "troika/copy.hpp"

#include <fmt/format.h>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/copy/launch.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

void copy_within(const Queue& queue, const Array& source, const Array& target) {
  if (!may_overlap(source, target)) return launch_copy(queue, source.broadcast_to(target.shape()), target);
  const Array saved = queue.scratch(source.type(), source.shape());
  launch_copy(queue, source, saved);
  launch_copy(queue, saved.broadcast_to(target.shape()), target);
}

/// Between two contiguous arrays of one type and size.
void transfer(const Queue& queue, const Array& source, const Array& target) {
  queue.copy(source.buffer(), target.buffer(),
             {.row_bytes = source.size_bytes(),
              .source_offset = source.offset() * size_of(source.type()),
              .target_offset = target.offset() * size_of(target.type())});
}

/// A new queue on the device of `foreign`, once the work already queued on that array is done. Fetching one
/// byte is what waits for it.
Queue queue_after_work_on(const Queue& queue, const Array& foreign) {
  queue.copy(foreign.buffer(), queue.scratch(1), {.row_bytes = 1});
  return Queue{foreign.device()};
}

// Only dense bytes travel between devices, so a view with gaps is packed or unpacked where it lives.

void copy_from_other_device(const Queue& queue, const Array& source, const Array& target) {
  Array packed = source;
  if (!source.is_contiguous()) {
    const Queue there = queue_after_work_on(queue, source);
    packed = Array{source.device(), source.type(), source.shape()};
    copy_within(there, source, packed);
    there.finish();
  }
  if (target.is_contiguous() && target.type() == source.type() && target.size() == source.size()) {
    return transfer(queue, packed, target);
  }
  const Array arrived = queue.scratch(source.type(), source.shape());
  transfer(queue, packed, arrived);
  copy_within(queue, arrived, target);
}

void copy_to_other_device(const Queue& queue, const Array& source, const Array& target) {
  Array packed = source;
  if (!source.is_contiguous() || target.type() != source.type() || target.size() != source.size()) {
    packed = queue.scratch(target.type(), target.shape());
    copy_within(queue, source, packed);
  }
  if (target.is_contiguous()) return transfer(queue, packed, target);
  const Array arrived{target.device(), target.type(), target.shape()};
  transfer(queue, packed, arrived);
  const Queue there = queue_after_work_on(queue, target);
  copy_within(there, arrived, target);
  there.finish();
}

}  // namespace
}  // namespace kernels

void copy(const Queue& queue, const Array& source, const Array& target) {
  const TraceRange range{queue, "copy"};
  const kernels::Checks check{"copy", queue};
  const bool source_here = source.device() == queue.device();
  const bool target_here = target.device() == queue.device();
  if (!source_here && !target_here) {
    check.refuse(fmt::format("neither source ({}) nor target ({}) is on the queue's device ({})",
                             source.device().info().id, target.device().info().id, queue.device().info().id));
  }
  check.broadcasts("source", source, "target", target.shape());
  if (is_complex(source.type()) && !is_complex(target.type())) {
    check.refuse(fmt::format("source is {}, and a target of {} would lose its imaginary parts",
                             name_of(source.type()), name_of(target.type())));
  }
  check.writable("target", target);
  if (target.size() == 0) return;

  if (!source_here) return kernels::copy_from_other_device(queue, source, target);
  if (!target_here) return kernels::copy_to_other_device(queue, source, target);
  kernels::copy_within(queue, source, target);
}

void copy(const Queue& queue, const Array& source, const Texture& target) {
  const Shape& shape = target.shape();
  const bool is_padded = target.size_bytes() != shape.size() * size_of(target.type());
  // Drivers take only whole texels.
  const auto texel_bytes = static_cast<std::int64_t>(target.stored_channels() * size_of(target.type()));
  if (!is_padded && source.type() == target.type() && source.shape() == shape && source.is_contiguous() &&
      source.device() == queue.device() && kernels::starts_aligned(source, texel_bytes)) {
    return queue.copy(source.buffer(), target, source.offset() * size_of(source.type()));
  }
  std::vector<std::int64_t> stored{shape.begin(), shape.end() - (target.options().has_channels ? 1 : 0)};
  stored.push_back(target.stored_channels());
  const Array texels = queue.scratch(target.type(), Shape{stored});
  if (is_padded) queue.fill(texels.buffer(), 0);
  copy(queue, source,
       target.options().has_channels ? texels.sliced(-1, 0, shape[-1]) : texels.selected(-1, 0));
  queue.copy(texels.buffer(), target);
}

void fill(const Queue& queue, Scalar value, const Array& target) {
  const TraceRange range{queue, "fill"};
  const kernels::Checks check{"fill", queue};
  check.on_device("target", target);
  check.writable("target", target);
  if (value.imag() != 0 && !is_complex(target.type())) {
    check.refuse(fmt::format("value is complex, but target is {}", name_of(target.type())));
  }
  if (target.size() > 0) kernels::launch_fill(queue, value, target);
}

}  // namespace troika
