// A group shares the outermost axis of the batch.
#include <fmt/format.h>

#include "distributed/sharing.hpp"

namespace troika {
namespace distributed {
namespace {

bool is_transformed(const FftOptions& options, int axis, int rank) {
  if (options.axes.empty()) return axis == rank - 1;
  return std::ranges::count(options.axes, axis) + std::ranges::count(options.axes, axis - rank) > 0;
}

void transform(Sharing& sharing, const Array& input, const Array& output, const FftOptions& options) {
  std::optional<int> batch;
  for (const int axis : memory_order(input)) {
    if (!batch && input.shape()[axis] > 1 && !is_transformed(options, axis, input.rank())) batch = axis;
  }
  const std::int64_t units = batch ? input.shape()[*batch] : 1;
  const std::size_t bytes = input.size_bytes() + output.size_bytes();
  if (batch && bytes / units > sharing.chunk_bytes()) {
    for (std::int64_t i = 0; i < units; ++i)
      transform(sharing, part(input, *batch, {i, i + 1}), part(output, *batch, {i, i + 1}), options);
    return;
  }
  const Array& signal = options.inverse ? output : input;
  sharing.run({fft_work(signal.type(), signal.shape(), options), units, bytes, [&](Range range) {
                 return Chunk{
                     {batch ? part(input, *batch, range) : input},
                     {batch ? part(output, *batch, range) : output},
                     [&](const Queue& queue, auto in, auto out) { fft(queue, in[0], out[0], options); }};
               }});
}

}  // namespace
}  // namespace distributed

GroupReport fft(const DeviceGroup& group, const Array& input, const Array& output,
                const FftOptions& options) {
  distributed::Sharing sharing{"fft", group};
  const bool is_in_place = input.buffer() == output.buffer() && input.offset() == output.offset() &&
                           input.strides() == output.strides() && input.type() == output.type();
  if (!is_in_place) sharing.input("input", input);
  sharing.output("output", output, output.shape());
  bool fit = input.rank() == output.rank();
  for (int axis = 0; fit && axis < input.rank(); ++axis)
    fit = input.shape()[axis] == output.shape()[axis] ||
          distributed::is_transformed(options, axis, input.rank());
  if (!fit) {
    sharing.check().refuse(fmt::format("input has shape {} and output {}, so their batches differ",
                                       to_string(input.shape()), to_string(output.shape())));
  }
  if (input.size() == 0 || output.size() == 0) {
    fft(sharing.host(), input, output, options);
  } else {
    distributed::transform(sharing, input, output, options);
  }
  return sharing.finish();
}

}  // namespace troika
