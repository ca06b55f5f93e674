#pragma once

#include <functional>
#include <string>
#include <vector>

#include "troika/queue.hpp"

namespace troika::test {

/// One call of a built-in operation, on arrays of its own.
struct Operation {
  std::string name;
  Array input;
  Array output;
  std::function<void(const Queue&)> run;
};

/// Every built-in operation, on views and sizes that make most of them need scratch memory.
std::vector<Operation> built_in_operations(const Queue& queue);

}  // namespace troika::test
