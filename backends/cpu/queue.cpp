#include <oneapi/tbb/parallel_for.h>

#include <chrono>
#include <cstring>
#include <system_error>
#include <thread>

#include "backends/cpu/worker.hpp"
#include "core/fail.hpp"
#include "core/stored_command.hpp"

namespace troika::backend::cpu {
namespace {

/// Less than this is not worth waking another thread for.
constexpr std::size_t bytes_a_task = std::size_t{1} << 20;

/// Calls `body(begin, end)` on parts of [0, bytes).
template <typename Body>
void spread(std::size_t bytes, const Body& body) {
  tbb::task_group_context context{tbb::task_group_context::isolated};
  tbb::parallel_for(
      tbb::blocked_range<std::size_t>{0, bytes, bytes_a_task},
      [&](const auto& range) { body(range.begin(), range.end()); }, context);
}

void copy_rows(const Copy& copy) {
  spread(copy.rows * copy.row_bytes, [&](std::size_t begin, std::size_t end) {
    std::size_t column = begin % copy.row_bytes;
    for (std::size_t row = begin / copy.row_bytes; begin < end; ++row, column = 0) {
      const std::size_t bytes = std::min(copy.row_bytes - column, end - begin);
      std::memcpy(copy.target.address(row) + column, copy.source.address(row) + column, bytes);
      begin += bytes;
    }
  });
}

class CpuEvent final : public Event {
 public:
  static std::shared_ptr<CpuEvent> record(const std::shared_ptr<Worker>& worker) {
    auto event = std::make_shared<CpuEvent>();
    event->worker_ = worker;
    event->task_ = worker->push([event] {
      event->time_ = std::chrono::steady_clock::now();
      event->failure_ = event->worker_->failure();
    });
    return event;
  }

  [[nodiscard]] bool done() const override { return worker_->has_run(task_); }
  void wait() const override { worker_->wait_for(task_); }
  [[nodiscard]] double seconds_since(const Event& start) const override {
    return std::chrono::duration<double>{time_ - static_cast<const CpuEvent&>(start).time_}.count();
  }
  [[nodiscard]] std::exception_ptr failure() const override { return failure_; }
  void throw_failure() const override { worker_->report(failure_); }

 private:
  std::shared_ptr<Worker> worker_;
  std::uint64_t task_ = 0;
  std::chrono::steady_clock::time_point time_;
  std::exception_ptr failure_;
};

class CpuQueue final : public Queue {
 public:
  explicit CpuQueue(CpuDevice& device)
      : worker_{std::make_shared<Worker>(device)}, thread_{&Worker::serve, worker_} {}
  CpuQueue(const CpuQueue&) = delete;
  CpuQueue& operator=(const CpuQueue&) = delete;
  ~CpuQueue() override {
    finish();
    worker_->stop() ? thread_.join() : thread_.detach();
  }

  void run(const Copy& copy) override {
    worker_->push([copy] { copy_rows(copy); });
  }

  void run(const TextureCopy& copy) override {
    const auto& texture = *static_cast<const CpuTexture*>(copy.target);
    run(Copy{{.base = copy.source, .offset = copy.offset},
             {.base = texture.texels.get()},
             texture.layout.bytes()});
  }

  void run(const Fill& fill) override {
    worker_->push([fill] {
      spread(fill.bytes, [&](std::size_t begin, std::size_t end) {
        std::memset(static_cast<std::byte*>(fill.handle) + fill.offset + begin, fill.value, end - begin);
      });
    });
  }

  void run(const KernelCall& call) override { worker_->push(detail::StoredCommand{call}); }

  std::shared_ptr<Event> record(bool /*timed*/) override { return CpuEvent::record(worker_); }

  bool wait(const Event& event) override {
    worker_->push([&event] {
      try {
        event.wait();
        event.throw_failure();
      } catch (const Error& error) {  // Under another code, since it is not this device that may be lost.
        fail(ErrorCode::kernel_failed, "work that this queue waited for failed: {}", error.what());
      }
    });
    return true;
  }

  void finish() override { worker_->wait_for(worker_->pushed()); }
  void throw_failure() override { worker_->report(worker_->failure()); }

 private:
  std::shared_ptr<Worker> worker_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Queue> CpuDevice::make_queue() {
  try {
    return std::make_unique<CpuQueue>(*this);
  } catch (const std::system_error& error) {
    fail(ErrorCode::driver_failed, "cannot start a thread for a queue: {}", error.what());
  }
}

}  // namespace troika::backend::cpu
