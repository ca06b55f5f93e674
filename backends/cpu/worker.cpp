#include "backends/cpu/worker.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "backends/cpu/program.hpp"
#include "troika/float_modes.hpp"

namespace troika::backend::cpu {
namespace {

using namespace std::chrono_literals;

/// How long the queue's thread stays awake for more work. Waking it costs the submitter a system call.
constexpr auto linger = 50us;
/// How long a waiter lets another thread try to enter the arena. Two at once could take a TBB worker's slot.
constexpr auto patience = 1ms;

const KernelCall* call_of(const Worker::Task& task) {
  const auto* stored = std::get_if<detail::StoredCommand>(&task);
  return stored != nullptr ? &std::get<KernelCall>(stored->get()) : nullptr;
}

/// Another core wrote a call's arguments, and a short kernel would wait for them line by line. Always
/// inlined, since GCC drops a call that does nothing but prefetch.
[[gnu::always_inline]] inline void fetch_arguments(const KernelCall& call) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const auto* const argument = static_cast<const std::byte*>(call.arguments[index]);
    for (std::size_t at = 0; at < call.argument_bytes[index]; at += cache_line)
      __builtin_prefetch(argument + at);
  }
}

}  // namespace

std::uint64_t Worker::push(Task task) {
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
  const DefaultFloatModes modes;
  std::unique_lock lock{mutex_};
  if (running_) return;
  running_ = true;
  while (!tasks_.empty() && !has_run(last)) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    if (const KernelCall* next = tasks_.empty() ? nullptr : call_of(tasks_.front())) fetch_arguments(*next);
    lock.unlock();
    const std::exception_ptr thrown = run(std::move(task));
    lock.lock();
    if (!failure_) failure_ = thrown;
    if (++completed_ >= first_awaited_) {
      first_awaited_ = UINT64_MAX;
      progress_.notify_all();
    }
  }
  running_ = false;
}

std::exception_ptr Worker::run(Task task) try {
  if (const KernelCall* call = call_of(task)) {
    run_grid(*call, device_->shared_memory());
  } else {
    std::get<std::function<void()>>(task)();
  }
  return nullptr;
} catch (...) {
  return std::current_exception();
}

}  // namespace troika::backend::cpu
