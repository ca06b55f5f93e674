// Running many cases of one operation.
#pragma once

#include <gtest/gtest.h>

#include <vector>

#include "tests/support/instruction_sets.hpp"
#include "troika/queue.hpp"

namespace troika::test {

/// Checks a Trial of each case under each instruction set, until `most_reports` checks have failed.
template <typename Trial, typename Kind, typename Case>
void expect_trials_pass(const Queue& queue, const Kind& kind, const std::vector<Case>& cases,
                        int most_reports) {
  int failures = 0;
  for (auto test = cases.begin(); test != cases.end() && failures < most_reports; ++test) {
    const Trial trial{queue, kind, *test};
    for_each_instruction_set(queue, [&] {
      const testing::AssertionResult verdict = trial.check();
      if (!verdict && ++failures <= most_reports) ADD_FAILURE() << verdict.message();
    });
  }
}

}  // namespace troika::test
