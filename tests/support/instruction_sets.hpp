// Running a test under each instruction set that the CPU backend is compiled for.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>

#include "kernels/common/highway.hpp"
#include "troika/queue.hpp"

namespace troika::test {

/// Calls `body` once for each of Highway's compiled targets that this CPU has, with the kernels held to that
/// target. On other backends it calls `body` once.
template <typename Body>
void for_each_instruction_set(const Queue& queue, const Body& body) {
  if (queue.device().backend() != Backend::cpu) return body();
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    // Kernels dispatch when they run, so the target may change only while the queue is idle.
    queue.finish();
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_NO_THROW({
      body();
      queue.finish();
    });
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace troika::test
