#pragma once

#include <string>
#include <vector>

namespace troika::cli {

struct CompareArguments {
  std::vector<std::string> kernels;   ///< None means all.
  std::vector<std::string> backends;  ///< None means every device.
  std::string json_path;              ///< Empty for no file.
};

/// Returns the exit status. main reports whatever it throws, and checks that standard output was written.
int run_compare(const CompareArguments& arguments);

}  // namespace troika::cli
