#include "tests/runtime/support/child.hpp"

#include <gtest/gtest.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace troika::test {

bool in_child() { return std::getenv("TROIKA_TEST_CHILD") != nullptr; }

Child::Child() : output_{std::tmpfile()} {
  if (output_ == nullptr) throw std::runtime_error{"cannot make a file for a child's output"};
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::string program = "/proc/self/exe";
  std::string filter = std::string{"--gtest_filter="} + test.test_suite_name() + "." + test.name();
  const std::array<char*, 3> arguments{program.data(), filter.data(), nullptr};

  std::string mark = "TROIKA_TEST_CHILD=1";
  std::vector<char*> variables{mark.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    // Shards, repeats and reports are the parent's business.
    if (!std::string_view{*variable}.starts_with("GTEST_")) variables.push_back(*variable);
  }
  variables.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_), STDERR_FILENO);
  const int error =
      posix_spawn(&pid_, program.c_str(), &actions, nullptr, arguments.data(), variables.data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error{error, std::generic_category(), "cannot start a child"};
}

Child::~Child() { std::fclose(output_); }

void Child::expect_success() const {
  int status = 0;
  ASSERT_EQ(waitpid(pid_, &status, 0), pid_);
  std::string output = "\n  | ";
  ASSERT_EQ(std::fseek(output_, 0, SEEK_SET), 0);
  for (int letter = 0; (letter = std::fgetc(output_)) != EOF;) {
    output += letter == '\n' ? "\n  | " : std::string(1, static_cast<char>(letter));
  }
  EXPECT_TRUE(status == 0 && output.find("Running 1 test") != std::string::npos)
      << "the child ended with " << (WIFSIGNALED(status) ? "signal " : "status ")
      << (WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)) << ":" << output;
}

}  // namespace troika::test
