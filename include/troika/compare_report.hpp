// What a comparison found, and its forms as text. Link troika::compare.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "troika/device_info.hpp"
#include "troika/profile.hpp"
#include "troika/work.hpp"

namespace troika::compare {

/// Which part of its Work a case's speed is quoted in.
enum class Rate { flops, bytes };

enum class Status {
  ok,
  wrong,    ///< It ran, and its error is beyond the bound.
  failed,   ///< It threw.
  skipped,  ///< The device lacks the type, the mode is refused, or the program has no part for it.
};

/// Seconds a call, from each of several runs of calls.
struct Times {
  std::vector<double> samples{};  ///< None if it was not measured. Both figures are then 0.

  [[nodiscard]] double median() const;
  /// The median absolute deviation times 1.4826: a standard deviation that an outlier does not move.
  [[nodiscard]] double spread() const;
};

/// One case on one device. Only a correct result has times.
struct Result {
  std::string device{};  ///< The id of one of Report::devices.
  Status status = Status::failed;
  double error = 0;       ///< If it ran to the end.
  std::string message{};  ///< Why it is not ok.
  Times kernel{};         ///< With the data on the device.
  /// From host memory to host memory. None on the CPU backend, which needs no transfers.
  Times with_transfers{};
  Times first_call{};  ///< One sample, which includes compiling and planning.
  /// Of a correct result in a reproducible report: the output's 64-bit FNV-1a, with every bit of a NaN set.
  std::optional<std::uint64_t> hash{};
};

/// One case on every device.
struct Comparison {
  std::string kernel{};   ///< Such as "matmul".
  std::string name{};     ///< Such as "f32-512".
  std::string series{};   ///< Such as "f32-N", for a kernel's cases that differ in size alone; or empty.
  std::int64_t size = 0;  ///< The N of the series.
  Work work{};
  Rate rate = Rate::flops;
  double error_bound = 0;
  std::vector<Result> results{};
};

/// Where and when some of the results were measured. Reports are passed on, so only one that was made under
/// mpirun has the hosts' names.
struct Run {
  std::string name{};  ///< What `merge` puts before the ids of this run's devices.
  std::string troika_version{};
  std::string date{};  ///< In UTC.
  std::string system{};
  std::string release{};
  std::string architecture{};
  std::vector<UnavailableBackend> unavailable{};
  bool interrupted = false;
};

struct ComparedDevice {
  DeviceInfo info{};                    ///< Its id is unique in the report.
  std::size_t run = 0;                  ///< An index into Report::runs.
  std::vector<Measurement> ceilings{};  ///< Peak rates and bandwidths, named as in a DeviceProfile.
};

struct Report {
  std::vector<Run> runs{};
  std::vector<ComparedDevice> devices{};
  std::vector<Comparison> comparisons{};
  bool reproducible = false;  ///< Whether the cases ran in that mode.
};

/// Whether all the results that have a hash have the same one.
[[nodiscard]] bool agrees(const Comparison& comparison);

/// Whether no result is wrong or failed, every case ran on some device, and no hashes disagree.
[[nodiscard]] bool passed(const Report& report);

/// Whether two medians differ by no more than their noise.
[[nodiscard]] bool is_tie(const Times& first, const Times& second);

/// Where a GPU overtakes the CPU backend of its own run, along one series.
struct Crossover {
  /// Two neighbours among the sizes that both devices got right.
  struct Sizes {
    std::int64_t behind = 0;  ///< The greatest at which the GPU is slower or tied; 0 if there is none.
    std::int64_t ahead = 0;   ///< The next, from which on it wins; 0 if there is none.
  };
  std::string kernel{};
  std::string series{};
  std::string device{};
  Sizes on_device{};
  Sizes with_transfers{};
};

[[nodiscard]] std::vector<Crossover> crossovers(const Report& report);

/// The reports as one, in which "cpu:0" of the run named "laptop" is "laptop/cpu:0". Runs of one name, or of
/// none, are numbered. Refuses reports of which only some are reproducible.
[[nodiscard]] Report merge(std::span<const Report> reports);

/// A result beside the baseline's correct one for the same case and device.
struct Change {
  enum class Verdict {
    unchanged,  ///< Within the threshold, or a tie.
    faster,
    slower,
    broken,      ///< It is no longer correct, or no longer runs.
    other_bits,  ///< Its hash has changed.
  };
  std::string kernel{};
  std::string name{};
  std::string device{};
  Times before{};
  Times after{};
  Verdict verdict = Verdict::unchanged;

  [[nodiscard]] bool is_regression() const {
    return verdict == Verdict::slower || verdict == Verdict::broken || verdict == Verdict::other_bits;
  }
};

/// Kernel times against those of the baseline's device of the same backend and name. A `threshold` of 0.1
/// lets either time be 10% longer than the other. Refuses if just one of the two is reproducible.
[[nodiscard]] std::vector<Change> changes_since(const Report& baseline, const Report& report,
                                                double threshold = 0.1);

[[nodiscard]] std::string to_table(const Report& report);
[[nodiscard]] std::string to_table(std::span<const Change> changes);
[[nodiscard]] std::string to_csv(const Report& report);
/// One page, with no script and no reference to another file.
[[nodiscard]] std::string to_html(const Report& report);
[[nodiscard]] std::string to_json(const Report& report);
/// The inverse of to_json. Anything else is an error that names the faulty field.
[[nodiscard]] Report from_json(std::string_view text);

}  // namespace troika::compare
