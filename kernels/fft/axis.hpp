// The transform along one axis, ready to be queued.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "kernels/fft/chirp.hpp"
#include "kernels/fft/route.hpp"
#include "kernels/fft/tangle.hpp"

namespace troika::kernels {

/// A task's kernels and tables on one device.
class AxisTransform {
 public:
  /// Nothing if the task has no route. An even real signal in one lane is transformed as complex pairs,
  /// unless the task is reproducible.
  [[nodiscard]] static std::optional<AxisTransform> plan(const Device& device, const FftTask& task,
                                                         const FftRoom& room);

  /// `in_place` says that each slab of `output` starts where that of `input` does. Else they are apart.
  /// `workspace` is contiguous, has at least workspace_size(in_place) complex values, and nothing that is
  /// still to be read.
  void operator()(const Queue& queue, FftPlace input, FftPlace output, bool in_place, const Array& workspace,
                  const std::optional<FftPlace>& response = {}) const;

  /// Whether the real side is taken as complex pairs, which must then be aligned as complex numbers are.
  [[nodiscard]] bool takes_pairs() const noexcept { return pairs_ != Pairs::none; }
  /// Whether it has read all of its input before it writes any workspace.
  [[nodiscard]] bool may_work_in_input() const noexcept { return tangler_ && pairs_ == Pairs::output; }
  [[nodiscard]] int passes() const noexcept;
  /// In place, it is never less.
  [[nodiscard]] std::int64_t workspace_size(bool in_place) const noexcept;
  /// Of the tables that grow with the length as fast as the data.
  [[nodiscard]] std::size_t table_bytes() const noexcept;

 private:
  enum class Pairs { none, input, output };

  AxisTransform(const Device& device, const FftTask& task, FftRoute route, const FftRoom& room);
  [[nodiscard]] bool writes_output(std::size_t pass, bool in_place) const noexcept;
  void run_passes(const Queue& queue, const FftOperands& whole, bool in_place, const Array& workspace) const;

  std::int64_t slabs_;
  std::int64_t lanes_;
  FftRoute route_;  ///< Its passes have the slabs and lanes of one group.
  std::vector<FftLauncher> launchers_;
  std::vector<FftLauncher> last_launchers_;  ///< For a last group of fewer lanes.
  FftPairLauncher pair_launcher_;            ///< If not empty, it is tried before the two launchers.
  std::optional<ChirpTables> chirp_;
  Pairs pairs_ = Pairs::none;
  std::optional<Tangler> tangler_;  ///< For pairs whose one pass cannot have the tangled form.
};

/// The plain forward transform.
[[nodiscard]] FftTask complex_task(Type type, std::int64_t slabs, std::int64_t length, std::int64_t lanes);

}  // namespace troika::kernels
