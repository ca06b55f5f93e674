#pragma once

#include <cstdlib>
#include <string>
#include <utility>

#include "troika/tuning.hpp"

namespace troika::test {

/// Turns tuning on for a scope, with this file. The suite runs with it off, and keeps its devices open.
class ScopedTuningFile {
 public:
  ScopedTuningFile(Device device, const std::string& path) : device_{std::move(device)} { choose(path); }
  ScopedTuningFile(const ScopedTuningFile&) = delete;
  ScopedTuningFile& operator=(const ScopedTuningFile&) = delete;
  ~ScopedTuningFile() { choose("off"); }

 private:
  void choose(const std::string& path) const {
    setenv("TROIKA_TUNING_FILE", path.c_str(), 1);
    use_tuning(device_, true);
  }

  Device device_;
};

}  // namespace troika::test
