// Finds how far a camera moved between two frames. Usage: troika-example-phase-correlation [cpu|cuda|opencl]
#include <cstdint>
#include <cstdio>
#include <random>
#include <troika/troika.hpp>
#include <vector>

using namespace troika;

namespace {

constexpr int rows = 1080;
constexpr int columns = 1920;
constexpr int moved_down = 37;
constexpr int moved_right = -112;

/// Two windows on one scene, each with noise of its own.
std::vector<std::uint8_t> two_frames() {
  constexpr int margin = 128;
  constexpr int pitch = columns + 2 * margin;
  std::minstd_rand random;
  std::vector<std::uint8_t> scene((rows + 2 * margin) * pitch);
  for (std::uint8_t& pixel : scene) pixel = random() % 128;
  std::vector<std::uint8_t> frames;
  for (int frame = 0; frame < 2; ++frame) {
    const std::uint8_t* corner = &scene[(margin + frame * moved_down) * pitch + margin + frame * moved_right];
    for (int i = 0; i < rows * columns; ++i) {
      frames.push_back(static_cast<std::uint8_t>(corner[i / columns * pitch + i % columns] + random() % 128));
    }
  }
  return frames;
}

/// The transform wraps around, so the upper half of an axis holds the negative shifts.
long signed_shift(long index, long extent) { return index > extent / 2 ? index - extent : index; }

}  // namespace

int main(int argc, char** argv) try {
  const Device device = open_device(argc > 1 ? argv[1] : "auto");
  const Queue queue{device};
  const Array frames = queue.upload(two_frames(), {2, rows, columns});
  const Array peak{device, Type::i64, {}};

  // Recorded once, this costs one launch for each later pair of frames.
  const auto find_peak = [&](const Queue& recorder) {
    const Array signals = recorder.scratch(Type::f32, frames.shape());
    const Array spectra = recorder.scratch(Type::c32, {2, rows, columns / 2 + 1});
    copy(recorder, frames, signals);
    fft(recorder, signals, spectra, {.axes = {1, 2}});

    const Array cross = spectra.selected(0, 1);
    conjugate(recorder, cross, cross);
    multiply(recorder, spectra.selected(0, 0), cross, cross);
    unit_phase(recorder, cross, cross);

    const Array correlation = signals.selected(0, 0);
    fft(recorder, cross, correlation, {.inverse = true, .axes = {0, 1}});
    reduce(recorder, correlation, peak, {.op = ReduceOp::argmax});
  };
  queue.replay(Graph{device, find_peak});

  const long index = queue.download<std::int64_t>(peak)[0];
  const long down = signed_shift(index / columns, rows);
  const long right = signed_shift(index % columns, columns);
  const bool is_right = down == moved_down && right == moved_right;
  std::printf("%s: the camera moved by (%ld, %ld): %s\n", device.info().id.c_str(), down, right,
              is_right ? "right" : "WRONG");
  return is_right ? 0 : 1;
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
