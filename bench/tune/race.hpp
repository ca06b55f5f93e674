// Finding the fastest right variant of one Target. An empty variant is the library's own choice.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "bench/tune/targets.hpp"

namespace troika::tune {

/// Seconds since any fixed moment.
using Clock = std::function<double()>;

struct Fault {
  std::string variant;
  bool is_wrong;  ///< Whether it gave a wrong result, rather than an error.
  std::string message;
};

enum class Verdict {
  variant_wins,
  own_choice_stands,
  out_of_time,
  out_of_memory,
  device_lost,
};

struct Result {
  std::string operation{};
  std::string problem_class{};
  Verdict verdict = Verdict::out_of_time;
  std::string variant{};   ///< The winner, or else the fastest that did not win, if there is one.
  double seconds = 0;      ///< Of one call of that variant; 0 if there is none.
  double own_seconds = 0;  ///< 0 if it was not timed.
  std::vector<Fault> faults{};
};

/// What a family's races have shown so far.
struct Form {
  std::map<std::string, double> seconds_per_flop;  ///< By variant, from the largest case that it has run.
  double largest_flops = 0;
  std::set<std::string> barred;  ///< Gave a wrong result, or failed on the probe.
};

/// Starts no call that it expects to end after `deadline`.
[[nodiscard]] Result race(const Queue& queue, const Target& target, Form& form, const Clock& clock,
                          double deadline);

}  // namespace troika::tune
