#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "troika/device.hpp"
#include "troika/profile.hpp"
#include "troika/work.hpp"

namespace troika {

/// A device as the cost model sees it: a concurrent-read, exclusive-write PRAM whose processors are grouped
/// in multiprocessors, behind a link to the host. docs/predict.md has the formulas.
struct DeviceModel {
  int multiprocessors = 1;
  int processors = 1;            ///< q_max: in one multiprocessor.
  int warp_width = 1;            ///< q_warp: the threads that run as one.
  std::size_t shared_bytes = 0;  ///< M_s: of one multiprocessor.
  double speed = 0;              ///< S: f32 operations a second of one processor.
  double access_cost = 0;        ///< K: the f32 operations that one 32-bit access to global memory costs.
  double f64_cost = 0;           ///< Those that one f64 operation costs.

  double launch_seconds = 0;    ///< For each of many queued launches.
  double wait_seconds = 0;      ///< What waiting for them adds.
  double transfer_seconds = 0;  ///< For a transfer of next to nothing.
  double upload_rate = 0;       ///< Bytes a second, from ordinary memory.
  double download_rate = 0;
  double startup_seconds = 0;  ///< To load the driver, open the device and run a first kernel.

  /// Whether `speed` and `access_cost` were measured. What a profile lacks is estimated from its DeviceInfo.
  bool is_measured = false;
};

/// The stored profile of a device of this machine, or else one that has its description alone.
[[nodiscard]] TROIKA_API DeviceProfile profile_of(const DeviceInfo& device);

[[nodiscard]] TROIKA_API DeviceModel model_of(const DeviceProfile& profile);

struct PredictOptions {
  bool transfers = true;   ///< The inputs start on the host, and the output ends there.
  bool startup = true;     ///< The device is not open yet.
  std::int64_t calls = 1;  ///< How often the work is done between the transfers.
};

/// The largest part of a predicted time.
enum class Bottleneck { arithmetic, memory, launches, transfers, startup };

/// The enumerator's spelling.
[[nodiscard]] TROIKA_API std::string_view name_of(Bottleneck bottleneck);

/// Times are in seconds, for all the calls.
struct Prediction {
  double seconds = 0;  ///< The sum of the next three. Infinite if there is an obstacle.
  double startup_seconds = 0;
  double transfer_seconds = 0;
  double kernel_seconds = 0;

  // What kernel_seconds is made of, before the profile's timings correct it. The first two overlap.

  double arithmetic_seconds = 0;
  double memory_seconds = 0;
  double launch_seconds = 0;

  Bottleneck bottleneck = Bottleneck::arithmetic;
  bool is_calibrated = false;  ///< Whether the profile has timings of this kernel.
  std::string obstacle{};      ///< Why the device cannot do the work, if it cannot.
};

/// It needs no device, so the profile may be another machine's, or hold nothing but a DeviceInfo.
[[nodiscard]] TROIKA_API Prediction predict(const DeviceProfile& profile, const Work& work,
                                            const PredictOptions& options = {});

/// The index of the first profile whose predicted time is within 5% of the least. Throws if none can do the
/// work.
[[nodiscard]] TROIKA_API std::size_t choose_profile(std::span<const DeviceProfile> profiles, const Work& work,
                                                    const PredictOptions& options = {});

/// Opens the device of this machine with the least predicted time, by the stored profiles or else by
/// estimates. No GPU's driver is loaded for work that the CPU would finish before a driver could start.
[[nodiscard]] TROIKA_API Device choose_device(const Work& work, const PredictOptions& options = {});

}  // namespace troika
