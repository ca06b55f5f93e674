#pragma once

#include <chrono>

#include "troika/queue.hpp"

namespace troika {

/// Names the host's time from here to the end of the scope: in the file that TROIKA_TRACE names and, on a
/// CUDA queue, as an NVTX range. Every built-in operation opens one. `queue` and `name` must outlive it.
class TROIKA_API TraceRange {
 public:
  TraceRange(const Queue& queue, const char* name);
  TraceRange(const TraceRange&) = delete;
  TraceRange(TraceRange&&) = delete;
  TraceRange& operator=(const TraceRange&) = delete;
  TraceRange& operator=(TraceRange&&) = delete;
  ~TraceRange();

 private:
  const Queue* queue_;
  const char* name_;
  std::chrono::steady_clock::time_point start_;
};

}  // namespace troika
