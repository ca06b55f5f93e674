#include "core/trace_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/fail.hpp"

namespace troika::detail {
namespace {

constexpr std::string_view closing = "\n]\n";

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char letter : text) {
    const bool is_special = letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ';
    json += is_special ? fmt::format("\\u{:04x}", static_cast<int>(letter)) : std::string{letter};
  }
  return json + '"';
}

}  // namespace

TraceFile* TraceFile::get() {
  // Never closed, since a queue in a static may be traced to the very end.
  static TraceFile* const file = [] {
    const char* path = secure_getenv("TROIKA_TRACE");
    return path != nullptr && *path != '\0' ? new TraceFile{path} : nullptr;
  }();
  return file;
}

TraceFile::TraceFile(const char* path) : file_{std::fopen(path, "we")} {
  if (file_ == nullptr) {
    refuse("TROIKA_TRACE names '{}', which cannot be written: {}", path,
           std::generic_category().message(errno));
  }
  append(fmt::format(R"([{{"ph":"M","name":"process_name","pid":{},"args":{{"name":"Troika"}}}})", getpid()));
}

double TraceFile::time_of(std::chrono::steady_clock::time_point when) const {
  return std::chrono::duration<double, std::micro>{when - opened_}.count();
}

int TraceFile::add_track(std::string_view name) {
  const std::lock_guard lock{mutex_};
  const int track = ++tracks_;
  append(
      fmt::format(",\n"
                  R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})",
                  getpid(), track, json_string(fmt::format("{} #{}", name, track))));
  return track;
}

void TraceFile::add_span(int track, std::string_view category, std::string_view name, double start,
                         double end, std::string_view details) {
  const std::lock_guard lock{mutex_};
  append(fmt::format(
      ",\n"
      R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{{}}}}})",
      category, json_string(name), getpid(), track, start, end - start, details));
}

void TraceFile::append(const std::string& entry) {
  // A full disk cuts the trace short; it must not fail the work being traced.
  (void)std::fputs((entry + std::string{closing}).c_str(), file_);
  (void)std::fseek(file_, -std::ssize(closing), SEEK_CUR);
}

}  // namespace troika::detail
