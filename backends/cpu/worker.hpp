#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <variant>

#include "backends/cpu/device.hpp"
#include "core/stored_command.hpp"

namespace troika::backend::cpu {

/// Runs tasks one after another inside the device's arena.
///
/// Usually the queue's thread does that, in serve(). But a thread that waits runs the tasks itself if no one
/// else is: that spares it a wake-up, and when every slot of a borrowed arena holds a waiting task of the
/// host's, it is the only way that they get run.
class Worker {
 public:
  /// A KernelCall stands for itself, since a function around it would cost two more allocations a launch.
  using Task = std::variant<std::function<void()>, detail::StoredCommand>;

  explicit Worker(CpuDevice& device) : device_{&device} {}

  /// Returns the task's number, counted from 1.
  std::uint64_t push(Task task);
  [[nodiscard]] std::uint64_t pushed() const { return pushed_; }
  [[nodiscard]] bool has_run(std::uint64_t task) const { return completed_ >= task; }
  void wait_for(std::uint64_t task);

  /// The body of the queue's thread, which ends after stop().
  void serve();
  /// Once every task has run. False if the thread still waits for a slot, which the caller itself may hold;
  /// it then touches nothing but this Worker and its Arena.
  [[nodiscard]] bool stop();

  /// The first exception from a task that has not been reported yet. Later tasks run regardless.
  [[nodiscard]] std::exception_ptr failure();
  /// Throws `failure`, if any, and counts it as reported.
  void report(const std::exception_ptr& failure);

 private:
  /// Enters the arena and runs tasks up to number `last`, unless someone else gets there first.
  void enter_and_run(std::unique_lock<std::mutex>& lock, std::uint64_t last);
  void run_tasks(std::uint64_t last);
  /// Returns what it throws.
  std::exception_ptr run(Task task);

  CpuDevice* device_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable progress_;
  std::deque<Task> tasks_;
  std::atomic<std::uint64_t> pushed_ = 0;
  std::atomic<std::uint64_t> completed_ = 0;
  std::uint64_t first_awaited_ = UINT64_MAX;
  int entered_ = 0;  ///< Threads in, or on their way into, the arena.
  bool running_ = false;
  bool stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace troika::backend::cpu
