// The tables of Bluestein's convolution through memory. They are as large as the data, so the device makes
// them. A reproducible task's chirp comes from the host, and is whole even for a half spectrum.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "kernels/fft/route.hpp"
#include "troika/preparation.hpp"

namespace troika::kernels {

class ChirpTables {
 public:
  /// Queues the forward transform of `padded` points, divided by their number, between two buffers.
  using Transform = std::function<void(const Queue&, const Buffer& input, const Buffer& output)>;

  /// Queues their making on a queue of its own, so that it waits for none of the user's, and returns.
  ChirpTables(const Device& device, const FftTask& task, std::int64_t padded, const Transform& transform);

  /// Call this before queuing anything that reads them.
  void precede(const Queue& queue) const { making_.precede(queue); }

  /// As chirp_of has it.
  [[nodiscard]] const Buffer& output_chirp() const noexcept { return chirp_; }
  /// The same, but for a half spectrum. There each frequency also stands for its mirror image, and so is
  /// doubled, and the images have a weight of 0.
  [[nodiscard]] const Buffer& input_chirp() const noexcept { return weighted_; }
  /// As bluestein_response has it, but of only those chirp values that lead from an input to an output.
  [[nodiscard]] const Buffer& response() const noexcept { return response_; }
  [[nodiscard]] std::size_t bytes() const noexcept;

 private:
  void make(const Queue& queue, const FftTask& task, std::int64_t padded, const Transform& transform) const;

  Buffer chirp_;
  Buffer weighted_;
  Buffer response_;
  Preparation making_;
};

}  // namespace troika::kernels
