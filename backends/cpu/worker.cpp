#include "backends/cpu/worker.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

namespace troika::backend::cpu {
namespace {

using namespace std::chrono_literals;

/// How long the queue's thread stays awake for more work. Waking it costs the submitter a system call.
constexpr auto linger = 50us;
/// How long a waiter lets another thread try to enter the arena. Two at once could take a TBB worker's slot.
constexpr auto patience = 1ms;

}  // namespace

std::uint64_t Worker::push(std::function<void()> task) {
  std::unique_lock lock{mutex_};
  tasks_.push_back(std::move(task));
  const std::uint64_t number = ++pushed_;
  const bool is_idle = entered_ == 0;
  lock.unlock();
  if (is_idle) work_.notify_one();
  return number;
}

void Worker::wait_for(std::uint64_t task) {
  std::unique_lock lock{mutex_};
  while (!has_run(task)) {
    first_awaited_ = std::min(first_awaited_, task);
    if (running_) {
      progress_.wait(lock);
    } else if (entered_ == 0 || (progress_.wait_for(lock, patience) == std::cv_status::timeout && !running_ &&
                                 !has_run(task))) {
      enter_and_run(lock, task);
    }
  }
}

void Worker::serve() {
  std::unique_lock lock{mutex_};
  while (true) {
    work_.wait(lock, [&] { return stopping_ || (!tasks_.empty() && entered_ == 0); });
    if (stopping_) return;
    enter_and_run(lock, UINT64_MAX);

    lock.unlock();
    const auto deadline = std::chrono::steady_clock::now() + linger;
    while (has_run(pushed_) && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    lock.lock();
  }
}

bool Worker::stop() {
  std::unique_lock lock{mutex_};
  stopping_ = true;
  work_.notify_one();
  return progress_.wait_for(lock, patience, [&] { return entered_ == 0; });
}

std::exception_ptr Worker::failure() {
  const std::lock_guard lock{mutex_};
  return failure_;
}

void Worker::report(const std::exception_ptr& failure) {
  if (!failure) return;
  if (const std::lock_guard lock{mutex_}; failure_ == failure) failure_ = nullptr;
  std::rethrow_exception(failure);
}

void Worker::enter_and_run(std::unique_lock<std::mutex>& lock, std::uint64_t last) {
  const std::shared_ptr<Arena> arena = device_->arena();
  ++entered_;
  lock.unlock();
  arena->run([&] { run_tasks(last); });
  lock.lock();
  --entered_;
  if (!tasks_.empty()) work_.notify_one();
  progress_.notify_all();
}

void Worker::run_tasks(std::uint64_t last) {
  std::unique_lock lock{mutex_};
  if (running_) return;
  running_ = true;
  while (!tasks_.empty() && !has_run(last)) {
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    std::exception_ptr thrown;
    try {
      task();
    } catch (...) {
      thrown = std::current_exception();
    }
    task = nullptr;
    lock.lock();
    if (!failure_) failure_ = thrown;
    if (++completed_ >= first_awaited_) {
      first_awaited_ = UINT64_MAX;
      progress_.notify_all();
    }
  }
  running_ = false;
}

}  // namespace troika::backend::cpu
