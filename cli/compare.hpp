#pragma once

#include <string>
#include <vector>

namespace troika::compare {
struct Case;
}  // namespace troika::compare

namespace troika::cli {

/// As they were typed. An empty string or list means that the option was not given.
struct CompareArguments {
  std::vector<std::string> kernels;
  std::vector<std::string> backends;
  std::vector<std::string> types;
  std::vector<std::string> sizes;  ///< Each is a list.
  bool sweep = false;
  std::string seconds;
  bool no_probe = false;
  bool reproducible = false;

  std::vector<std::string> inputs;
  std::string op;
  std::string axis;
  std::string filter;

  std::vector<std::string> loads;
  std::string baseline;
  std::string threshold;

  std::string json_path;
  std::string csv_path;
  std::string html_path;
};

/// Returns the exit status. main reports whatever it throws, and checks that standard output was written.
int run_compare(const CompareArguments& arguments);

/// The one kernel that is named, on the files of --input, in each type.
[[nodiscard]] std::vector<compare::Case> cases_on_files(const CompareArguments& arguments);

}  // namespace troika::cli
