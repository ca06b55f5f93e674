// For tests that need a process of their own. Such a test has two halves:
//
//   if (!in_child()) return Child{}.expect_success();
//   ... what the child does, with the usual assertions ...
#pragma once

#include <sys/types.h>

#include <cstdio>

namespace troika::test {

[[nodiscard]] bool in_child();

/// This binary, running the current test alone, in the current environment.
class Child {
 public:
  Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits for it. Fails the test, with the child's output, unless it ran and exited with status 0.
  void expect_success() const;

 private:
  std::FILE* output_;
  pid_t pid_ = -1;
};

}  // namespace troika::test
