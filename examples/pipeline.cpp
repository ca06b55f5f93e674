// Blurs a stream of frames. Three queues let one frame upload and another download while a third is
// filtered. Usage: troika-example-pipeline [cpu|cuda|opencl]
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <troika/troika.hpp>
#include <vector>

using namespace troika;

namespace {

constexpr int rows = 240;
constexpr int columns = 320;
constexpr int frames = 12;
constexpr int in_flight = 3;

/// Stands in for a camera.
std::uint8_t pixel(int frame, int row, int column) {
  return static_cast<std::uint8_t>(frame * 37 + row * row * 3 + column * 7);
}

void capture(int frame, std::span<std::uint8_t> pixels) {
  for (int at = 0; at < rows * columns; ++at) pixels[at] = pixel(frame, at / columns, at % columns);
}

/// Whether each pixel is the rounded mean of its 3 x 3 neighbourhood, which wraps at the edges.
bool is_blurred(int frame, std::span<const std::uint8_t> pixels) {
  for (int at = 0; at < rows * columns; ++at) {
    int sum = 0;
    for (int row = at / columns - 1; row <= at / columns + 1; ++row) {
      for (int column = at % columns - 1; column <= at % columns + 1; ++column) {
        sum += pixel(frame, (row + rows) % rows, (column + columns) % columns);
      }
    }
    if (pixels[at] != std::lround(sum / 9.0)) return false;
  }
  return true;
}

/// The memory of one frame on its way through.
struct Slot {
  explicit Slot(const Device& device)
      : image{device, Type::u8, {rows, columns}}, host{device, image.size_bytes()} {}

  Array image;
  PinnedBuffer host;
  std::optional<Event> downloaded;
};

}  // namespace

int main(int argc, char** argv) try {
  const Device device = open_device(argc > 1 ? argv[1] : "auto");
  const Queue upload{device};
  const Queue compute{device};
  const Queue download{device};
  const Filter blur = Filter::box(3);
  // One queue does all the filtering, in order, so the frames can share these.
  const Array sharp{device, Type::f32, {rows, columns}};
  const Array blurred{device, Type::f32, {rows, columns}};
  std::vector<Slot> slots{Slot{device}, Slot{device}, Slot{device}};

  int right = 0;
  for (int frame = 0; frame < frames + in_flight; ++frame) {
    Slot& slot = slots[frame % in_flight];
    if (slot.downloaded) {
      slot.downloaded->wait();  // The host's only wait: for the oldest frame, whose slot it needs.
      right += is_blurred(frame - in_flight, slot.host.as<std::uint8_t>());
    }
    if (frame >= frames) continue;

    capture(frame, slot.host.as<std::uint8_t>());
    compute.wait(upload.upload_async(slot.host, slot.image));
    copy(compute, slot.image, sharp);
    convolve(compute, sharp, blur, blurred, {.border = Border::wrap});
    copy(compute, blurred, slot.image);
    download.wait(compute.record());
    slot.downloaded = download.download_async(slot.image, slot.host);
  }

  std::printf("%s: %d of %d frames blurred: %s\n", device.info().id.c_str(), right, frames,
              right == frames ? "right" : "WRONG");
  return right == frames ? 0 : 1;
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
