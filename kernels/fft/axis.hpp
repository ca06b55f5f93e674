// The transform along one axis, ready to be queued.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/fft/route.hpp"
#include "kernels/fft/tangle.hpp"

namespace troika::kernels {

/// A task's kernels and tables on one device.
class AxisTransform {
 public:
  /// Nothing if the task has no route. An even real signal in one lane is transformed as complex pairs.
  [[nodiscard]] static std::optional<AxisTransform> plan(const Device& device, const FftTask& task);

  /// `in_place` says that each slab of `output` starts where that of `input` does. Else they are apart.
  void operator()(const Queue& queue, FftPlace input, FftPlace output, bool in_place,
                  const std::optional<FftPlace>& response = {}) const;

  /// Whether the real side is taken as complex pairs, which must then be aligned as complex numbers are.
  [[nodiscard]] bool takes_pairs() const noexcept { return pairs_ != Pairs::none; }
  [[nodiscard]] int passes() const noexcept;
  /// In place, it is never less.
  [[nodiscard]] std::size_t workspace_bytes(bool in_place) const noexcept;
  /// Of the tables that grow with the length as fast as the data.
  [[nodiscard]] std::size_t table_bytes() const noexcept;

 private:
  enum class Pairs { none, input, output };

  /// For Bluestein's convolution through memory.
  struct Chirp {
    Buffer values;
    Buffer response;
  };

  AxisTransform(const Device& device, const FftTask& task, FftRoute route);
  [[nodiscard]] static Chirp make_chirp(const Device& device, const FftTask& task, std::int64_t padded);
  [[nodiscard]] bool writes_output(std::size_t pass, bool in_place) const noexcept;
  void run_passes(const Queue& queue, const FftPlace& input, const FftPlace& output, bool in_place,
                  const std::optional<FftPlace>& response) const;

  std::int64_t slabs_;
  FftRoute route_;
  std::vector<FftLauncher> launchers_;
  std::optional<Chirp> chirp_;
  Pairs pairs_ = Pairs::none;
  std::optional<Tangler> tangler_;  ///< For pairs whose one pass cannot have the tangled form.
};

/// The plain forward transform.
[[nodiscard]] FftTask complex_task(Type type, std::int64_t slabs, std::int64_t length, std::int64_t lanes);

}  // namespace troika::kernels
