// What follows from a report's times: ranks, ratios, series and shares of a ceiling.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "troika/compare_report.hpp"

namespace troika::compare {

/// Such as "matmul f32-512".
[[nodiscard]] std::string title_of(const Comparison& comparison);

/// The flops or bytes of one call, whichever the speed is quoted in.
[[nodiscard]] double amount_of(const Comparison& comparison);

/// Whether the times of two cases can be held against each other. A name alone does not tell, since it may be
/// that of a user's file or kernel.
[[nodiscard]] bool is_same_case(const Comparison& first, const Comparison& second);

struct HashGroup {
  std::uint64_t hash;
  std::vector<std::string> devices;
};

/// Each hash among the results, with the devices that gave it.
[[nodiscard]] std::vector<HashGroup> groups_by_hash(const Comparison& comparison);

/// These throw if the report lacks that device.
[[nodiscard]] const ComparedDevice& device_of(const Report& report, std::string_view id);
[[nodiscard]] std::size_t index_of(const Report& report, std::string_view id);

/// Without the name of its run.
[[nodiscard]] std::string local_id(const ComparedDevice& device);

/// An earlier device that is the same card or processor, or null.
[[nodiscard]] const ComparedDevice* twin_of(const Report& report, const ComparedDevice& device);

/// That device's result, or null if it has none or it is not correct.
[[nodiscard]] const Result* correct_result(const Comparison& comparison, std::string_view id);

/// The correct result of the CPU backend in the same run as that device, or null.
[[nodiscard]] const Result* cpu_result(const Report& report, const Comparison& comparison,
                                       std::string_view id);

/// Which of a result's three times.
using Clock = Times Result::*;

/// That time. On the CPU backend, the time with transfers is the kernel's.
[[nodiscard]] const Times& times_of(const Report& report, const Result& result, Clock clock);

/// By how many seconds the median may be off.
[[nodiscard]] double noise_of(const Times& times);

struct Rank {
  int place = 0;  ///< From 1. A result without that time has 0.
  bool is_tied = false;
};

/// Going from the fastest down, a result shares the place of the last leader if the two are a tie.
[[nodiscard]] Rank rank_of(const Report& report, const Comparison& comparison, const Result& result,
                           Clock clock = &Result::kernel);

/// Two or more cases that differ in size alone, from the smallest up.
using Series = std::vector<const Comparison*>;
[[nodiscard]] std::vector<Series> series_in(const Report& report);
[[nodiscard]] std::vector<Crossover> crossovers_in(const Report& report, const Series& series);

/// A device that is slower than the same model in the report's other runs.
struct Straggler {
  std::string device;
  std::size_t slow_cases =
      0;                  ///< In which it takes over 1.2 times the others' median, and is not tied with that.
  std::size_t cases = 0;  ///< That they share.
  double worst_ratio = 0;
  std::string worst_case{};
};

[[nodiscard]] std::vector<Straggler> stragglers_in(const Report& report);

inline constexpr std::array<std::string_view, 5> ceiling_names{"rate.f32", "rate.f64", "rate.i32",
                                                               "bandwidth.copy", "bandwidth.read"};

[[nodiscard]] std::optional<double> ceiling(const std::vector<Measurement>& ceilings, std::string_view name);

/// The name of the ceiling on this work's arithmetic.
[[nodiscard]] std::string_view rate_name(const Work& work);

/// How near a result comes to its device's roofline.
struct Share {
  enum class Of {
    unknown,  ///< The result has no time, or the device no ceilings.
    arithmetic,
    memory,
    // The ceilings do not hold for these, so the fraction means little.
    tensor_cores,
    cache,
    exceeded,
  };
  Of of = Of::unknown;
  double fraction = 0;

  [[nodiscard]] bool holds() const { return of == Of::arithmetic || of == Of::memory; }
};

[[nodiscard]] Share share_of_ceiling(const Report& report, const Comparison& comparison,
                                     const Result& result);

}  // namespace troika::compare
