// Which devices a command's --backend means.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "troika/group.hpp"
#include "troika/work.hpp"

namespace troika::cli {

/// The device that --backend names. For auto, the one that is predicted to finish `work` first, and
/// with --reproducible the first of those that would not refuse.
[[nodiscard]] Device open_for(const ComputeArguments& arguments, const Work& work);

/// Where an operation that a group can share runs: on the device of open_for, or on those of a list.
class Executor {
 public:
  Executor(const ComputeArguments& arguments, const Work& work);

  /// Where the operation's arrays belong, which for a group is the host.
  [[nodiscard]] const Queue& queue() const { return queue_; }
  /// Refuses f64 and c64 if any of the devices lacks them.
  void check_arithmetic(Type type) const;
  [[nodiscard]] std::vector<Device> devices() const;

  /// Calls `operation` with the group, or else the queue.
  template <typename Operation>
  void run(const Operation& operation) const {
    group_ ? operation(*group_) : operation(queue_);
  }

 private:
  std::optional<DeviceGroup> group_;
  Queue queue_;
};

/// Each of those named, once. If none is named, all, with a note of each backend that has none.
[[nodiscard]] std::vector<DeviceInfo> chosen_devices(const std::vector<std::string>& specs);

}  // namespace troika::cli
