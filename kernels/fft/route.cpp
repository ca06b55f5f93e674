#include "kernels/fft/route.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/factors.hpp"

namespace troika::kernels {
namespace {

using Factors = std::vector<std::int64_t>;

constexpr int max_chain_factors = 3;
constexpr int max_stockham_factors = 8;
/// More points than any chip holds.
constexpr std::int64_t beyond_any_chip = 1 << 20;
/// A CPU takes all its passes over this much data at a time, which its last cache then holds.
constexpr std::int64_t cached_bytes = 8 << 20;

/// The lengths worth trying for Bluestein's convolution: the roundest that are long enough, and within `room`
/// if any is. The chirp is even, so its two ends may share a place if they are equally far.
Factors paddings_of(FftConvolution ends, std::int64_t room = INT64_MAX) {
  constexpr std::size_t most = 20;
  Factors lengths = smooth_lengths_from(ends.inputs + ends.outputs - (ends.inputs == ends.outputs ? 2 : 1));
  std::erase_if(lengths,
                [&, limit = std::max(room, lengths.front())](std::int64_t padded) { return padded > limit; });
  for (std::int64_t unit = 2; lengths.size() > most; unit *= 2) {
    std::erase_if(lengths, [&](std::int64_t padded) { return padded % unit != 0; });
  }
  return lengths;
}

/// Calls `visit` with the most even splits of `length` into `count` more factors, larger first factors first.
void for_each_split(std::int64_t length, int count, Factors& factors,
                    const std::function<void(const Factors&)>& visit) {
  Factors firsts{length};
  if (count > 1) {
    firsts = divisors_of(length);
    std::erase_if(firsts, [&](std::int64_t first) { return first == 1 || first == length; });
    const double even = std::pow(static_cast<double>(length), 1.0 / count);
    std::ranges::sort(firsts, {}, [&](std::int64_t first) {
      const double ratio = static_cast<double>(first) / even;
      return std::pair{std::max(ratio, 1 / ratio), first};
    });
    const std::size_t total = factors.size() + count;
    firsts.resize(std::min<std::size_t>(firsts.size(), total == 2 ? 12 : total == 3 ? 4 : 2));
    std::ranges::sort(firsts, std::greater{});
  }
  for (const std::int64_t first : firsts) {
    factors.push_back(first);
    if (count == 1) {
      visit(factors);
    } else {
      for_each_split(length / first, count - 1, factors, visit);
    }
    factors.pop_back();
  }
}

/// Makes the passes of one route. Runs and units are given in points, without the lanes.
class RouteMaker {
 public:
  RouteMaker(const FftTask& task, std::int64_t points) : task_{&task}, points_{points} {}

  /// Pass i reads the slab as a matrix of factors[i] rows, and writes runs of the earlier factors' product.
  FftRoute stockham(const Factors& factors) {
    std::int64_t done = 1;
    for (const std::int64_t factor : factors) {
      FftPass& pass = add(factor, points_ / factor, done, done);
      // Each pass of an inverse is one itself, so a kernel needs a single sign.
      pass.input.conjugate = pass.output.conjugate = task_->output.conjugate;
      done *= factor;
    }
    return finish(FftRoute::Order::stockham);
  }

  FftRoute chain(const Factors& factors) {
    descend(factors);
    passes_.back().output.run = passes_.back().columns;
    return finish(FftRoute::Order::chain);
  }

  /// Forward, times a response, and back by the same factors in reverse. The two innermost passes are one.
  FftRoute convolution(const Factors& factors) {
    descend(factors);
    passes_.back().filtered = true;
    passes_.back().folded = task_->folded;
    if (factors.size() == 3) {
      const std::int64_t run = points_ / factors[1];
      add(factors[1], run, run, factors[2], factors[0]);
    }
    add(factors[0], 1, points_ / factors[0], points_ / factors[0]);
    FftRoute route = finish(FftRoute::Order::chain);
    route.passes.front().input.chirped = route.passes.back().output.chirped = points_ != task_->length;
    return route;
  }

 private:
  FftPass& add(std::int64_t length, std::int64_t input_run, std::int64_t output_run, std::int64_t done,
               std::int64_t unit = 1) {
    const std::int64_t lanes = task_->lanes;
    return passes_.emplace_back(FftPass{.type = task_->type,
                                        .length = length,
                                        .columns = points_ / length * lanes,
                                        .lanes = lanes,
                                        .input = {.run = input_run * lanes, .count = points_},
                                        .output = {.run = output_run * lanes, .count = points_},
                                        .done = done,
                                        .unit = unit * lanes});
  }

  /// The first pass moves its digit of the index last. Each other one transforms its digit where that stands.
  void descend(const Factors& factors) {
    add(factors[0], points_ / factors[0], 1, 1);
    std::int64_t done = factors[0];
    for (const std::int64_t factor : std::span{factors}.subspan(1)) {
      const std::int64_t run = points_ / (done * factor) * factors[0];
      add(factor, run, run, done);
      done *= factor;
    }
  }

  /// Gives the two ends the task's forms.
  FftRoute finish(FftRoute::Order order) {
    const auto adopt = [](FftSide& end, const FftSide& side) {
      const std::int64_t run = end.run;
      end = side;
      end.run = run;
    };
    adopt(passes_.front().input, task_->input);
    adopt(passes_.back().output, task_->output);
    passes_.back().scale = task_->scale;
    return {.passes = std::move(passes_), .order = order, .points = points_};
  }

  const FftTask* task_;
  std::int64_t points_;
  std::vector<FftPass> passes_;
};

class RouteSearch {
 public:
  RouteSearch(const DeviceInfo& device, const FftVersion& version, const FftTask& task, const FftRoom& room)
      : device_{&device}, version_{&version}, task_{&task}, room_{room} {}

  /// Keeps `route` if it fits the chip and is the cheapest so far. Returns whether it fits.
  bool consider(FftRoute route) {
    const std::int64_t slabs = route.passes.size() == 1 ? task_->slabs : slabs_at_a_time(route.points);
    for (FftPass& pass : route.passes) {
      pass.slabs = slabs;
      const std::optional<double> cost = cheapest_padding(pass);
      if (!cost) return false;
      route.cost += *cost * static_cast<double>(pass.columns * pass.length);
    }
    // The margin keeps the order of additions from breaking a tie.
    if (!best_ || route.cost < best_->cost * (1 - 1e-9)) best_ = std::move(route);
    return true;
  }

  /// Considers the routes that `make` gives for the fewest factors of `points` that fit, and for one more.
  void consider_splits(std::int64_t points, int max_factors, FftRoute (RouteMaker::*make)(const Factors&),
                       bool fits_whole = false) {
    bool fitted = fits_whole;
    for (int count = 2; count <= max_factors; ++count) {
      const bool is_last = fitted;
      Factors factors;
      for_each_split(points, count, factors, [&](const Factors& split) {
        RouteMaker maker{*task_, points};
        fitted = consider((maker.*make)(split)) || fitted;
      });
      if (is_last) return;
    }
  }

  [[nodiscard]] std::optional<FftRoute> best() && { return std::move(best_); }

 private:
  [[nodiscard]] std::int64_t slabs_at_a_time(std::int64_t points) const {
    std::int64_t room = points == task_->length ? room_.plain : room_.padded;
    if (device_->kind != DeviceKind::gpu) {
      room = std::min(room, cached_bytes / static_cast<std::int64_t>(size_of(task_->type)));
    }
    const std::int64_t most = std::max<std::int64_t>(room / (points * task_->lanes), 1);
    return divide_up(task_->slabs, divide_up(task_->slabs, most));
  }

  /// Sets pass.padded, and returns the cost.
  std::optional<double> cheapest_padding(FftPass& pass) const {
    if (pass.length > beyond_any_chip) return std::nullopt;
    if (is_smooth(pass.length)) return version_->cost(*device_, pass);
    std::optional<double> least;
    if (is_smooth_to(pass.length, version_->largest_prime)) least = version_->cost(*device_, pass);
    FftPass trial = pass;
    for (const std::int64_t padded : paddings_of({pass.length, pass.length})) {
      trial.padded = padded;
      const std::optional<double> cost = version_->cost(*device_, trial);
      if (cost && (!least || *cost < *least)) {
        least = cost;
        pass.padded = padded;
      }
    }
    return least;
  }

  const DeviceInfo* device_;
  const FftVersion* version_;
  const FftTask* task_;
  FftRoom room_;
  std::optional<FftRoute> best_;
};

}  // namespace

std::optional<FftRoute> find_route(const DeviceInfo& device, const FftVersion& version, const FftTask& task,
                                   const FftRoom& room) {
  RouteSearch search{device, version, task, room};
  const bool fits = search.consider({.passes = {task}, .points = task.length});
  if (task.input.form == FftForm::tangled || task.output.form == FftForm::tangled) {
    return std::move(search).best();
  }

  if (task.filtered) {
    search.consider_splits(task.length, max_chain_factors, &RouteMaker::convolution, fits);
  } else if (task.output.form == FftForm::complex && task.output.count == task.length) {
    search.consider_splits(task.length, max_stockham_factors, &RouteMaker::stockham, fits);
  } else {
    search.consider_splits(task.length, max_chain_factors, &RouteMaker::chain, fits);
  }
  if (!task.filtered && !is_smooth(task.length)) {
    for (const std::int64_t padded : paddings_of(convolution_of(task), room.padded)) {
      search.consider_splits(padded, max_chain_factors, &RouteMaker::convolution, fits);
    }
  }
  return std::move(search).best();
}

}  // namespace troika::kernels
