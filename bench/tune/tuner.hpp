// Racing each Target in turn, and keeping the winners in the tuning file.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/tune/race.hpp"
#include "troika/tuning.hpp"

namespace troika::tune {

[[nodiscard]] double steady_seconds();

struct TuneOptions {
  double seconds = 60;
  std::function<void(const Target&)> on_start{};
  Clock clock = steady_seconds;
};

/// One Result a target. The file changes as each race ends: a winner is stored, and a class in which the
/// library's own choice stands is cleared. Other classes keep their entries, unless those name a variant that
/// proved wrong.
[[nodiscard]] std::vector<Result> tune(const Queue& queue, const std::vector<Target>& targets,
                                       const TuneOptions& options);

/// A row a result, and then the faults in words.
[[nodiscard]] std::string to_table(const std::vector<Result>& results);
[[nodiscard]] std::string to_table(const std::vector<TuningEntry>& entries);

}  // namespace troika::tune
