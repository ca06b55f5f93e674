#include "bench/phase_correlation.hpp"

#include <stdexcept>

#include "troika/troika.hpp"

namespace troika::bench {

Call prepare_phase_correlation(const Queue& queue) {
  constexpr int rows = 1080;
  constexpr int columns = 1920;
  constexpr int down = 37;
  constexpr int right = 112;
  const Device& device = queue.device();
  const Array scene{device, Type::u8, {rows + down, columns + right}};
  const Array frames{device, Type::u8, {2, rows, columns}};
  random_bits(queue, scene);
  copy(queue, scene.sliced(0, 0, rows).sliced(1, 0, columns), frames.selected(0, 0));
  copy(queue, scene.sliced(0, down, rows + down).sliced(1, right, columns + right), frames.selected(0, 1));

  const Array peak{device, Type::i64, {}};
  const auto find_peak = [&](const Queue& recorder) {
    const Array signals = recorder.scratch(Type::f32, frames.shape());
    const Array spectra = recorder.scratch(Type::c32, {2, rows, columns / 2 + 1});
    const Array cross = spectra.selected(0, 1);
    const Array correlation = signals.selected(0, 0);
    copy(recorder, frames, signals);
    fft(recorder, signals, spectra, {.axes = {1, 2}});
    conjugate(recorder, cross, cross);
    multiply(recorder, spectra.selected(0, 0), cross, cross);
    unit_phase(recorder, cross, cross);
    fft(recorder, cross, correlation, {.inverse = true, .axes = {0, 1}});
    reduce(recorder, correlation, peak, {.op = ReduceOp::argmax});
  };
  Call call = [&queue, graph = Graph{device, find_peak}] { queue.replay(graph); };
  call();
  if (queue.download<std::int64_t>(peak)[0] != down * columns + right)
    throw std::runtime_error{"the shift was not found"};
  return call;
}

}  // namespace troika::bench
