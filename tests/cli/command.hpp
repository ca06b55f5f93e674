// Running the real command, as a user's shell would.
#pragma once

#include <string>
#include <string_view>

#include "tests/io/fixtures.hpp"

namespace troika::test {

struct Outcome {
  int status = -1;
  std::string out;
  std::string err;
};

/// `text` quoted for the shell.
std::string shell_word(const std::string& text);

/// Runs `BEFORE PROGRAM ARGUMENTS` with sh in `folder`. The program is the one beside this executable.
Outcome run_program(const std::string& program, const Folder& folder, const std::string& arguments,
                    const std::string& before = "");

inline Outcome run_troika(const Folder& folder, const std::string& arguments,
                          const std::string& before = "") {
  return run_program("troika", folder, arguments, before);
}

/// For EXPECT_TRUE: status 0, with exactly this on standard output.
testing::AssertionResult prints(const Outcome& outcome, std::string_view out);

/// For EXPECT_TRUE: this status, nothing on standard output, and one line that holds `words` on standard
/// error.
testing::AssertionResult fails(const Outcome& outcome, int status, std::string_view words);

/// Writes an f32 .npy file.
void put_floats(const Folder& folder, const std::string& name, const Shape& shape,
                const std::vector<float>& values);

}  // namespace troika::test
