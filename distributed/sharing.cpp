#include "distributed/sharing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <future>
#include <numeric>

#include "core/access.hpp"
#include "core/storage.hpp"
#include "kernels/common/arithmetic.hpp"
#include "troika/predict.hpp"

namespace troika::distributed {
namespace {

/// A job is cut at least this often, so that its steps overlap, unless the chunks would then be too brief to
/// pay for themselves.
constexpr std::int64_t least_chunks = 8;
constexpr double least_chunk_seconds = 200e-6;

/// What a device can still allocate, leaving some to its driver.
std::size_t room_on(const Device& device) {
  const DeviceInfo& info = device.info();
  const std::size_t limit = std::min(device.memory_limits().total_bytes, info.memory_bytes / 4 * 3);
  return limit - std::min(limit, device.memory_stats().used_bytes);
}

struct Tally {
  std::int64_t units = 0;
  std::int64_t chunks = 0;
};

Tally work_through(const Lane& lane, std::size_t member, const Job& job, Schedule& schedule) {
  using Clock = std::chrono::steady_clock;
  Tally tally;
  std::vector<Array> shared;
  std::deque<std::pair<Lane::Flight, std::int64_t>> flights;
  Clock::time_point start;
  const auto land = [&] {
    flights.front().first.land();
    schedule.finish(member, flights.front().second,
                    std::chrono::duration<double>{Clock::now() - start}.count());
    flights.pop_front();
  };
  try {
    while (const std::optional<Range> range = schedule.take(member)) {
      while (shared.size() < job.shared.size()) shared.push_back(lane.place(job.shared[shared.size()]));
      flights.emplace_back(lane.start(job.cut(*range), shared), range->size());
      if (tally.chunks++ == 0) start = Clock::now();  // Compiling and planning are over by now.
      tally.units += range->size();
      if (flights.size() == lane.depth()) land();
    }
    while (!flights.empty()) land();
  } catch (...) {
    schedule.cancel();
    lane.drain();
    throw;
  }
  return tally;
}

}  // namespace

Sharing::Sharing(std::string_view operation, const DeviceGroup& group)
    : state_{detail::GroupState::of(group)},
      turn_{state_.turn},
      host_{open_device("cpu")},
      check_{operation, host_},
      report_{std::vector<double>(state_.devices.size())} {
  for (const Device& device : state_.devices) room_ = std::min(room_, room_on(device));
}

void Sharing::input(std::string_view name, const Array& array) {
  if (array.device() != host_.device()) {
    check_.refuse(fmt::format("{} is on {}, but a group works on host memory; see borrow_host_array", name,
                              array.device().info().id));
  }
  detail::Access::state(array.buffer()).wait_for_uses();
  inputs_.push_back(array);
}

void Sharing::output(std::string_view name, const Array& array, const Shape& shape) {
  if (std::ranges::any_of(inputs_, [&](const Array& input) { return may_overlap(input, array); }))
    check_.refuse(fmt::format("{} overlaps an input, which a group's later chunks would still need", name));
  input(name, array);
  check_.has_shape(name, array, shape);
  check_.writable(name, array);
}

double Sharing::speed_of(std::size_t member, const Job& job) const {
  const DeviceProfile& profile = state_.profiles[member];
  Work kernel = job.work;
  kernel.input_bytes = kernel.output_bytes = 0;  // They need not fit.
  const Prediction prediction = predict(profile, kernel, {.transfers = false, .startup = false});
  if (!prediction.obstacle.empty()) {
    check_.refuse(fmt::format("{} cannot take part: {}", profile.device.id, prediction.obstacle),
                  ErrorCode::unsupported);
  }
  double seconds = prediction.kernel_seconds;
  if (profile.device.backend != Backend::cpu) {
    const DeviceModel model = model_of(profile);
    seconds = std::max(
        {seconds, job.work.input_bytes / model.upload_rate, job.work.output_bytes / model.download_rate});
  }
  return static_cast<double>(job.units) / seconds;
}

void Sharing::run(const Job& job) {
  host_.finish();
  const std::size_t members = state_.lanes.size();
  std::vector<double> speeds(members);
  for (std::size_t member = 0; member < members; ++member) speeds[member] = speed_of(member, job);

  const std::size_t unit_bytes = std::max<std::size_t>(job.bytes / job.units, 1);
  const auto units_in = [&](std::size_t bytes) { return static_cast<std::int64_t>(bytes / unit_bytes); };
  const auto brief = static_cast<std::int64_t>(
      std::min(least_chunk_seconds * std::ranges::max(speeds), static_cast<double>(job.units)));
  const std::int64_t wanted =
      std::min(units_in(chunk_bytes()), std::max(kernels::divide_up(job.units, least_chunks), brief));
  const std::int64_t most = std::min(std::max(wanted, job.useful_units), units_in(most_chunk_bytes()));
  Schedule schedule{job.units, std::max<std::int64_t>(most, 1), speeds};

  // The futures' destructors wait, so no thread outlives the job, whichever one throws.
  std::vector<std::future<Tally>> tallies(members);
  for (std::size_t member = members; member-- > 0;) {
    tallies[member] = std::async(member == 0 ? std::launch::deferred : std::launch::async, [&, member] {
      return work_through(state_.lanes[member], member, job, schedule);
    });
  }
  for (std::size_t member = 0; member < members; ++member) {
    const Tally tally = tallies[member].get();
    report_.shares[member] += static_cast<double>(tally.units) * static_cast<double>(unit_bytes);
    report_.chunks += tally.chunks;
  }
}

GroupReport Sharing::finish() {
  host_.finish();
  const double total = std::reduce(report_.shares.begin(), report_.shares.end());
  for (double& share : report_.shares) share = total > 0 ? share / total : 0;
  return report_;
}

}  // namespace troika::distributed
