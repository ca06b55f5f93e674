#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "troika/convolve.hpp"
#include "troika/fft.hpp"
#include "troika/handle.hpp"
#include "troika/matmul.hpp"
#include "troika/reduce.hpp"

namespace troika {

namespace detail {
struct GroupState;
}  // namespace detail

struct GroupOptions {
  /// What a device is given at a time, inputs and outputs together. One with little memory gets less.
  std::size_t chunk_bytes = std::size_t{64} << 20;
  /// Dense host data that lies in one of these travels to that buffer's device with no staging copy.
  std::vector<PinnedBuffer> pinned{};
};

/// Devices of any backends that share the work on host data: a cheap shared handle, safe to use from many
/// threads, whose calls take turns.
class TROIKA_API DeviceGroup {
 public:
  /// One or more different devices.
  explicit DeviceGroup(const std::vector<Device>& devices, const GroupOptions& options = {});

  [[nodiscard]] const std::vector<Device>& devices() const noexcept;

 private:
  friend struct detail::GroupState;

  detail::Handle<detail::GroupState> state_;
};

/// Opens what open_device would for each entry of a list such as "cuda:0,cpu". A comma may end the list.
[[nodiscard]] TROIKA_API DeviceGroup open_group(std::string_view specs, const GroupOptions& options = {});

/// Who did what in one call.
struct GroupReport {
  std::vector<double> shares{};  ///< Of the work, for each of the group's devices. Zeros if there was none.
  std::int64_t chunks = 0;
};

// These are the operations of the same names, on any views of host memory: Arrays of the CPU backend, such
// as borrow_host_array gives. The data may be larger than the devices' memory. Each call waits for the work
// queued on its arrays, and returns with the result in place. An output may not overlap an input.

TROIKA_API GroupReport matmul(const DeviceGroup& group, const Array& a, const Array& b, const Array& c,
                              const MatmulOptions& options = {});
TROIKA_API GroupReport reduce(const DeviceGroup& group, const Array& input, const Array& output,
                              const ReduceOptions& options = {});
TROIKA_API GroupReport dot(const DeviceGroup& group, const Array& a, const Array& b, const Array& output,
                           const DotOptions& options = {});
TROIKA_API GroupReport convolve(const DeviceGroup& group, const Array& image, const Filter& filter,
                                const Array& output, const ConvolveOptions& options = {});
/// The batch is shared, so one transform must fit a device. Here `output` may be `input` itself.
TROIKA_API GroupReport fft(const DeviceGroup& group, const Array& input, const Array& output,
                           const FftOptions& options = {});

}  // namespace troika
