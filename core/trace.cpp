#include "core/trace.hpp"

#include <deque>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/queue_state.hpp"
#include "core/trace_file.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace detail {
namespace {

class TracedQueue final : public backend::Queue {
 public:
  /// `origin` is a timed event of the queue that has just been waited for. It ties its clock to the host's.
  TracedQueue(std::unique_ptr<backend::Queue> queue, std::shared_ptr<backend::Event> origin, TraceFile& file,
              const DeviceInfo& device)
      : queue_{std::move(queue)},
        file_{&file},
        last_{std::move(origin)},
        last_time_{file.time_of(std::chrono::steady_clock::now())},
        track_{file.add_track(fmt::format("{} queue", device.id))} {}

  TracedQueue(const TracedQueue&) = delete;
  TracedQueue& operator=(const TracedQueue&) = delete;
  ~TracedQueue() override {
    attempt([this] { write_finished(); });
  }

  void run(const backend::Copy& copy) override {
    const char* name = copy.source.on_host ? "upload" : copy.target.on_host ? "download" : "copy";
    time("copy", name, fmt::format(R"("bytes":{})", copy.row_bytes * copy.rows), [&] { queue_->run(copy); });
  }
  void run(const backend::TextureCopy& copy) override {
    time("copy", "copy", fmt::format(R"("bytes":{})", copy.target->layout.bytes()),
         [&] { queue_->run(copy); });
  }
  void run(const backend::Fill& fill) override {
    time("copy", "fill", fmt::format(R"("bytes":{})", fill.bytes), [&] { queue_->run(fill); });
  }
  void run(const backend::KernelCall& call) override {
    const auto& [grid, block, shared_bytes, cluster] = call.launch;
    time("launch", call.kernel->info.name,
         fmt::format(R"("grid":[{},{},{}],"block":[{},{},{}],"shared_bytes":{})", grid.x, grid.y, grid.z,
                     block.x, block.y, block.z, shared_bytes),
         [&] { queue_->run(call); });
  }
  void replay(const backend::Graph& graph) override {
    time("launch", "graph", "", [&] { queue_->replay(graph); });
  }

  std::shared_ptr<backend::Event> record(bool timed) override { return queue_->record(timed); }
  bool wait(const backend::Event& event) override { return queue_->wait(event); }
  void finish() override {
    queue_->finish();
    const std::lock_guard lock{mutex_};
    write_finished();
  }
  void throw_failure() override { queue_->throw_failure(); }
  [[nodiscard]] void* native() const override { return queue_->native(); }

 private:
  struct Span {
    const char* category;
    std::string name;
    std::string details;
    std::shared_ptr<backend::Event> start;
    std::shared_ptr<backend::Event> end;
  };

  template <typename Work>
  void time(const char* category, std::string name, std::string details, const Work& work) {
    Span span{category, std::move(name), std::move(details), queue_->record(true), {}};
    work();
    span.end = queue_->record(true);
    const std::lock_guard lock{mutex_};
    spans_.push_back(std::move(span));
    write_finished();
  }

  /// Each event is measured from the one before, since CUDA gives intervals as floats.
  double advance_to(const std::shared_ptr<backend::Event>& event) {
    last_time_ += 1e6 * event->seconds_since(*last_);
    last_ = event;
    return last_time_;
  }

  void write_finished() {
    for (; !spans_.empty() && spans_.front().end->done(); spans_.pop_front()) {
      const Span& span = spans_.front();
      const double start = advance_to(span.start);
      file_->add_span(track_, span.category, span.name, start, advance_to(span.end), span.details);
    }
  }

  std::unique_ptr<backend::Queue> queue_;
  TraceFile* file_;
  std::mutex mutex_;
  std::deque<Span> spans_;
  std::shared_ptr<backend::Event> last_;
  double last_time_;
  int track_;
};

}  // namespace

std::unique_ptr<backend::Queue> trace_if_asked(std::unique_ptr<backend::Queue> queue,
                                               const DeviceInfo& device) {
  TraceFile* file = TraceFile::get();
  if (file == nullptr) return queue;
  std::shared_ptr<backend::Event> origin = queue->record(true);
  origin->wait();
  if (!attempt([&] { (void)origin->seconds_since(*origin); })) {
    (void)file->add_track(fmt::format("{} queue (borrowed without profiling, so not traced)", device.id));
    return queue;
  }
  return std::make_unique<TracedQueue>(std::move(queue), std::move(origin), *file, device);
}

}  // namespace detail

TraceRange::TraceRange(const Queue& queue, const char* name) : queue_{&queue}, name_{name} {
  detail::Context& context = detail::Access::state(queue).context();
  context.check_alive();
  if (name == nullptr) refuse("TraceRange: the name is null");
  if (detail::TraceFile::get() != nullptr) start_ = std::chrono::steady_clock::now();
  context.backend().begin_range(name);
}

TraceRange::~TraceRange() {
  detail::Access::state(*queue_).context().backend().end_range();
  attempt([this] {
    detail::TraceFile* file = detail::TraceFile::get();
    if (file == nullptr) return;
    thread_local const int track = file->add_track("host thread");
    file->add_span(track, "host", name_, file->time_of(start_),
                   file->time_of(std::chrono::steady_clock::now()));
  });
}

}  // namespace troika
