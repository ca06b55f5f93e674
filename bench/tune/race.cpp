// The variants run in heats, and the quickest then meet the library's own choice in alternating pairs of
// runs. The pairs are timed afresh, since the best of many noisy times flatters itself, and they cancel a
// drifting clock rate.
#include "bench/tune/race.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/compare/measure.hpp"

namespace troika::tune {
namespace {

constexpr double shortest_run = 0.004;  // Seconds. The one wait is lost in a run this long.
constexpr double most_calls = 2000;
constexpr int heats = 4;
/// After two heats, a variant that takes this many times as long as the best drops out.
constexpr double hopeless = 1.5;
/// Each further challenger would be another chance for noise to win.
constexpr std::size_t most_challengers = 3;
constexpr int pairs = 7;
/// A winner is faster in all pairs but one, and by this factor in the median.
constexpr double margin = 1.03;

struct OutOfTime {};

struct Runner {
  std::string variant;
  double seconds = 0;  ///< Of one call on the course at hand: foretold at first, and then the least measured.
  bool is_timed = false;
};

/// A case, set up on the device.
struct Course {
  Course(const Queue& queue, const compare::Case& laid_out)
      : subject{laid_out},
        data{subject.make_data()},
        operands{compare::make_operands(queue, subject, data)} {}

  const compare::Case& subject;
  compare::Data data;
  compare::Operands operands;
};

class Race {
 public:
  Race(const Queue& queue, const Target& target, Form& form, const Clock& clock, double deadline,
       Result& result)
      : queue_{queue}, target_{target}, form_{form}, clock_{clock}, deadline_{deadline}, result_{result} {}

  Verdict run() {
    std::vector<Runner> field = enter();
    // A race that is cut short is wasted, so there must be time for every check and heat, and for one
    // winner's duels.
    double needed = 0;
    for (const Runner& runner : field)
      needed += (1 + heats + (runner.variant.empty() ? 4 * pairs : 0)) * runner.seconds;
    afford(needed);

    const Course typical{queue_, target_.typical};
    std::erase_if(field, [&](const Runner& runner) { return !is_right(typical, runner); });
    run_heats(typical, field);

    std::optional<Runner> own;
    if (!field.empty() && field.front().variant.empty()) {
      own = field.front();
      field.erase(field.begin());
      result_.own_seconds = own->seconds;
    }
    std::ranges::sort(field, {}, &Runner::seconds);
    if (own) field.resize(std::min(field.size(), most_challengers));
    for (const Runner& runner : field) {
      const bool has_won = wins(typical, runner, own);
      if (has_won || (result_.variant.empty() && !form_.barred.contains(runner.variant))) {
        result_.variant = runner.variant;
        result_.seconds = runner.seconds;
      }
      if (has_won) return Verdict::variant_wins;
    }
    return Verdict::own_choice_stands;
  }

 private:
  void afford(double seconds) const {
    if (clock_() + seconds >= deadline_) throw OutOfTime{};
  }

  /// Whether `step` ran. If not, the variant's fault is noted.
  template <typename Step>
  bool survives(const Runner& runner, const Step& step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::out_of_memory) throw;
      result_.faults.push_back({runner.variant, false, error.what()});
      if (error.code() == ErrorCode::device_lost) throw;
      return false;
    }
  }

  bool is_right(const Course& course, const Runner& runner) {
    afford(runner.seconds);
    double error = 0;
    const auto call = [&] { target_.run(queue_, course.operands, runner.variant); };
    if (!survives(runner, [&] {
          error = compare::check(queue_, call, course.operands.output, course.data.expected);
        }))
      return false;
    if (error <= course.subject.error_bound) return true;
    result_.faults.push_back(
        {runner.variant, true,
         fmt::format("at {}, {}", course.subject.name, compare::why_wrong(error, course.subject))});
    form_.barred.insert(runner.variant);
    return false;
  }

  /// Seconds a call in one run, or none if it failed.
  std::optional<double> time(const Course& course, Runner& runner) {
    const double calls = runner.is_timed ? std::min(std::ceil(shortest_run / runner.seconds), most_calls) : 1;
    afford(calls * runner.seconds);
    const double start = clock_();
    if (!survives(runner, [&] {
          for (int i = 0; i < calls; ++i) target_.run(queue_, course.operands, runner.variant);
          queue_.finish();
        })) {
      return {};
    }
    const double seconds = std::max(clock_() - start, 1e-9) / calls;
    runner.seconds = runner.is_timed ? std::min(runner.seconds, seconds) : seconds;
    runner.is_timed = true;
    return seconds;
  }

  /// Those that may race, the own choice first. A family's first probe also compiles its kernels.
  std::vector<Runner> enter() {
    std::vector<std::string> variants{""};
    variants.insert(variants.end(), target_.variants.begin(), target_.variants.end());
    std::optional<Course> probe;
    std::vector<Runner> field;
    for (const std::string& variant : variants) {
      if (form_.barred.contains(variant)) continue;
      if (!form_.seconds_per_flop.contains(variant)) {
        afford(0);
        if (!probe) probe.emplace(queue_, target_.probe);
        Runner runner{variant};
        if (!is_right(*probe, runner) || !time(*probe, runner) || !time(*probe, runner)) {
          form_.barred.insert(variant);
          continue;
        }
        form_.seconds_per_flop[variant] = runner.seconds / target_.probe.work.flops;
      }
      field.push_back({variant, form_.seconds_per_flop[variant] * target_.typical.work.flops});
    }
    return field;
  }

  void run_heats(const Course& course, std::vector<Runner>& field) {
    for (int heat = 0; heat < heats && !field.empty(); ++heat) {
      const double best = std::ranges::min(field, {}, &Runner::seconds).seconds;
      std::vector<Runner> next;
      for (Runner& runner : field) {
        if ((heat >= 2 && runner.seconds > hopeless * best) || time(course, runner)) next.push_back(runner);
      }
      field = std::move(next);
    }
    const double flops = course.subject.work.flops;
    if (flops < form_.largest_flops) return;
    form_.largest_flops = flops;
    for (const Runner& runner : field) form_.seconds_per_flop[runner.variant] = runner.seconds / flops;
  }

  /// How many times as fast as `own` it is in each pair, in ascending order. None if either failed.
  std::vector<double> duel(const Course& course, Runner runner, Runner own) {
    std::vector<double> gains;
    for (int pair = 0; pair < pairs; ++pair) {
      const bool leads = pair % 2 == 0;
      const std::optional<double> first = time(course, leads ? runner : own);
      const std::optional<double> second = first ? time(course, leads ? own : runner) : std::nullopt;
      if (!second) return {};
      gains.push_back(leads ? *second / *first : *first / *second);
    }
    std::ranges::sort(gains);
    return gains;
  }

  /// Without an own choice that works, being right is enough.
  bool wins(const Course& typical, const Runner& runner, const std::optional<Runner>& own) {
    if (own) {
      if (runner.seconds * margin > own->seconds) return false;
      const std::vector<double> gains = duel(typical, runner, *own);
      if (gains.empty() || gains[1] <= 1 || compare::median(gains) < margin) return false;
    }
    const double scale = target_.awkward.work.flops / target_.typical.work.flops;
    const Runner challenger{runner.variant, runner.seconds * scale};
    afford(challenger.seconds);
    const Course awkward{queue_, target_.awkward};
    if (!is_right(awkward, challenger)) return false;
    if (!own || form_.barred.contains("")) return true;
    const Runner holder{"", own->seconds * scale};
    if (!is_right(awkward, holder)) return true;
    const std::vector<double> gains = duel(awkward, challenger, holder);
    return !gains.empty() && compare::median(gains) * margin >= 1;
  }

  const Queue& queue_;
  const Target& target_;
  Form& form_;
  const Clock& clock_;
  double deadline_;
  Result& result_;
};

}  // namespace

Result race(const Queue& queue, const Target& target, Form& form, const Clock& clock, double deadline) {
  Result result{target.operation, target.problem_class};
  try {
    result.verdict = Race{queue, target, form, clock, deadline, result}.run();
  } catch (const OutOfTime&) {
    result.verdict = Verdict::out_of_time;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory && error.code() != ErrorCode::device_lost) throw;
    result.verdict = error.code() == ErrorCode::out_of_memory ? Verdict::out_of_memory : Verdict::device_lost;
  }
  return result;
}

}  // namespace troika::tune
