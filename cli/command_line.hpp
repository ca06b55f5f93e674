#pragma once

namespace troika::cli {

/// Parses the command line and runs the subcommand that it names. Returns the exit status, or throws.
int run_command_line(int argc, const char* const* argv);

}  // namespace troika::cli
