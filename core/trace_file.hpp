#pragma once

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

namespace troika::detail {

/// The file that TROIKA_TRACE names, in Chrome's trace format, which Perfetto reads. It is whole JSON after
/// every entry, so a process that crashes leaves a trace too.
class TraceFile {
 public:
  /// Null if no trace was asked for. Throws if the file cannot be written.
  [[nodiscard]] static TraceFile* get();

  /// Microseconds since the file was opened.
  [[nodiscard]] double time_of(std::chrono::steady_clock::time_point when) const;
  /// A new row of the picture, labelled with `name` and its number.
  [[nodiscard]] int add_track(std::string_view name);
  /// `details` is the inside of a JSON object.
  void add_span(int track, std::string_view category, std::string_view name, double start, double end,
                std::string_view details = "");

 private:
  explicit TraceFile(const char* path);
  void append(const std::string& entry);

  std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  std::FILE* file_;
  int tracks_ = 0;
};

}  // namespace troika::detail
