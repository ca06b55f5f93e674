// One call of a group: its checks, its budget of memory, and the jobs that it runs.
#pragma once

#include <mutex>

#include "distributed/lane.hpp"
#include "distributed/schedule.hpp"
#include "kernels/common/checks.hpp"
#include "troika/group.hpp"
#include "troika/profile.hpp"
#include "troika/work.hpp"

namespace troika::detail {

struct GroupState {
  [[nodiscard]] static GroupState& of(const DeviceGroup& group) { return *group.state_; }

  std::vector<Device> devices;
  std::vector<distributed::Lane> lanes;
  std::vector<DeviceProfile> profiles;
  std::size_t chunk_bytes = 0;
  std::mutex turn;
};

}  // namespace troika::detail

namespace troika::distributed {

/// Work in equal units, any run of which is a Chunk.
struct Job {
  Work work;
  std::int64_t units = 1;
  std::size_t bytes = 0;  ///< Of all the chunks' arrays.
  std::function<Chunk(Range)> cut;
  std::vector<Array> shared{};    ///< Inputs that each device needs whole.
  std::int64_t useful_units = 1;  ///< Fewer would waste a device's time, so a chunk has these if they fit.
};

class Sharing {
 public:
  Sharing(std::string_view operation, const DeviceGroup& group);

  [[nodiscard]] const kernels::Checks& check() const { return check_; }
  /// Each refuses an array that is not on the host, and waits for the work on it.
  void input(std::string_view name, const Array& array);
  void output(std::string_view name, const Array& array, const Shape& shape);

  /// For the host's own steps, before and after a job.
  [[nodiscard]] const Queue& host() const { return host_; }
  [[nodiscard]] std::size_t chunk_bytes() const { return std::min(state_.chunk_bytes, most_chunk_bytes()); }
  /// A device holds three chunks, and an FFT's workspace may be that of several more.
  [[nodiscard]] std::size_t most_chunk_bytes() const { return room_ / 16; }
  [[nodiscard]] std::size_t most_shared_bytes() const { return room_ / 4; }

  void run(const Job& job);
  [[nodiscard]] GroupReport finish();

 private:
  [[nodiscard]] double speed_of(std::size_t member, const Job& job) const;

  detail::GroupState& state_;
  std::lock_guard<std::mutex> turn_;
  Queue host_;
  kernels::Checks check_;
  std::size_t room_ = SIZE_MAX;
  std::vector<Array> inputs_;
  GroupReport report_;
};

}  // namespace troika::distributed
