#include "tests/cli/command.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

namespace troika::test {
namespace {

testing::AssertionResult unexpected(const Outcome& outcome) {
  return testing::AssertionFailure() << "status " << outcome.status << "\nstdout: " << outcome.out
                                     << "\nstderr: " << outcome.err;
}

}  // namespace

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string{letter};
  return word + "'";
}

Outcome run_program(const std::string& program, const Folder& folder, const std::string& arguments,
                    const std::string& before) {
  const std::string command = std::filesystem::read_symlink("/proc/self/exe").replace_filename(program);
  const Folder streams;
  const std::string script =
      "exec </dev/null >" + shell_word(streams.path("out")) + " 2>" + shell_word(streams.path("err")) +
      "; unset TROIKA_BACKEND GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX GTEST_FILTER; cd " +
      shell_word(folder.path("")) + " || exit 99; " + before + " " + shell_word(command) + " " + arguments;
  const int status = std::system(script.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.get("out"), streams.get("err")};
}

testing::AssertionResult prints(const Outcome& outcome, std::string_view out) {
  return outcome.status == 0 && outcome.out == out ? testing::AssertionSuccess() : unexpected(outcome);
}

testing::AssertionResult fails(const Outcome& outcome, int status, std::string_view words) {
  const bool one_line =
      outcome.err.starts_with("troika: ") && outcome.err.find('\n') == outcome.err.size() - 1;
  const bool as_expected = outcome.status == status && outcome.out.empty() && one_line &&
                           outcome.err.find(words) != std::string::npos;
  return as_expected ? testing::AssertionSuccess() : unexpected(outcome);
}

void put_floats(const Folder& folder, const std::string& name, const Shape& shape,
                const std::vector<float>& values) {
  folder.put(name, npy_file("<f4", shape, bytes_of(values)));
}

}  // namespace troika::test
