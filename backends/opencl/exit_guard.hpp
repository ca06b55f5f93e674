#pragma once

#include "backends/opencl/driver.hpp"

namespace troika::backend::opencl {

/// While it lives, exit() waits for a queue before the driver's statics are destroyed. PoCL compiles a kernel
/// when it first runs it, and aborts the process if its compiler is torn down meanwhile.
class ExitGuard {
 public:
  explicit ExitGuard(cl_command_queue queue);
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();

 private:
  cl_command_queue queue_;
};

}  // namespace troika::backend::opencl
