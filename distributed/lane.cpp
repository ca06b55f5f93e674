#include "distributed/lane.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "core/foreign_view.hpp"
#include "kernels/common/staging.hpp"
#include "troika/copy.hpp"
#include "troika/interop/host.hpp"

namespace troika::distributed {
namespace {

/// An array on `device` whose axes lie in the order of the host's, so that no copy has to transpose.
Array counterpart(const Device& device, const Array& host) {
  const std::vector<int> order = memory_order(host);
  std::vector<int> back(order.size());
  for (int axis = 0; axis < host.rank(); ++axis) back[order[axis]] = axis;
  return Array{device, host.type(), host.permuted(order).shape()}.permuted(back);
}

Array as_host_array(const PinnedBuffer& pinned, const Array& like) {
  return {borrow_host_memory(like.device(), pinned.as<std::byte>()), like.type(), like.shape()};
}

}  // namespace

std::vector<int> memory_order(const Array& array) {
  std::vector<int> order(array.rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int axis) { return std::pair{-std::abs(array.strides()[axis]), axis}; });
  return order;
}

Lane::Lane(const Device& device, const std::vector<PinnedBuffer>& pinned)
    : compute_{device},
      up_{is_host() ? compute_ : Queue{device}},
      down_{is_host() ? compute_ : Queue{device}},
      stage_in_{is_host() ? compute_ : Queue{open_device("cpu")}},
      stage_out_{is_host() ? compute_ : Queue{stage_in_.device()}} {
  std::ranges::copy_if(pinned, std::back_inserter(pinned_),
                       [&](const PinnedBuffer& buffer) { return buffer.device() == device; });
}

Array Lane::place(const Array& host) const {
  if (is_host()) return host;
  Array placed = counterpart(device(), host);
  if (host.size() == 0) return placed;
  const std::vector<int> order = memory_order(host);
  const Array dense = kernels::contiguous(stage_in_, host.permuted(order));
  stage_in_.finish();
  up_.upload(detail::host_bytes_of(dense), placed.permuted(order));
  return placed;
}

Lane::Place Lane::pinned_place(const Array& host, std::vector<PinnedBuffer>& staging) const {
  for (const PinnedBuffer& buffer : pinned_) {
    const std::size_t offset = reinterpret_cast<std::uintptr_t>(detail::host_bytes_of(host).data()) -
                               reinterpret_cast<std::uintptr_t>(buffer.data());
    if (host.is_contiguous() && offset < buffer.size() && host.size_bytes() <= buffer.size() - offset)
      return {buffer, offset, false};
  }
  return {staging.emplace_back(device(), host.size_bytes()), 0, true};
}

void Lane::send(const Array& host, const Array& target, std::vector<PinnedBuffer>& staging) const {
  if (host.size() == 0) return;
  const std::vector<int> order = memory_order(host);
  const Array ordered = host.permuted(order);
  const Place place = pinned_place(ordered, staging);
  if (place.is_staging) {
    copy(stage_in_, ordered, as_host_array(place.buffer, ordered));
    stage_in_.finish();
  }
  up_.upload_async(place.buffer, target.permuted(order), place.offset);
}

void Lane::fetch(const Array& source, const Array& host, std::vector<PinnedBuffer>& staging) const {
  const std::vector<int> order = memory_order(host);
  const Array ordered = host.permuted(order);
  const Place place = pinned_place(ordered, staging);
  stage_out_.wait(down_.download_async(source.permuted(order), place.buffer, place.offset));
  if (place.is_staging) copy(stage_out_, as_host_array(place.buffer, ordered), ordered);
}

Lane::Flight Lane::start(const Chunk& chunk, std::vector<Array> shared) const {
  std::vector<Array> inputs = std::move(shared);
  if (is_host()) {
    inputs.insert(inputs.end(), chunk.inputs.begin(), chunk.inputs.end());
    chunk.run(compute_, inputs, chunk.outputs);
    return {{compute_.record()}};
  }
  std::vector<PinnedBuffer> staging;
  std::vector<Array> outputs;
  try {
    for (const Array& input : chunk.inputs)
      send(input, inputs.emplace_back(counterpart(device(), input)), staging);
    for (const Array& output : chunk.outputs) {
      outputs.push_back(counterpart(device(), output));
      if (chunk.reads_outputs) send(output, outputs.back(), staging);
    }
    const Event sent = up_.record();
    compute_.wait(sent);
    chunk.run(compute_, inputs, outputs);
    const Event computed = compute_.record();
    down_.wait(computed);
    for (std::size_t i = 0; i < outputs.size(); ++i) fetch(outputs[i], chunk.outputs[i], staging);
    return {{stage_out_.record(), down_.record(), computed, sent}, staging};
  } catch (...) {
    drain();  // The host's queues only borrow the staging memory.
    throw;
  }
}

void Lane::Flight::land() const {
  for (const Event& step : steps) step.wait();
}

void Lane::drain() const noexcept {
  for (const Queue* queue : {&stage_in_, &up_, &compute_, &down_, &stage_out_}) {
    try {
      queue->finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the first failure is the one to report.
    }
  }
}

}  // namespace troika::distributed
