// Turns every failure into one line on standard error and an exit status. Nothing calls setlocale, so the
// user's locale never reaches a number.
#include <csignal>
#include <new>

#include "cli/command_line.hpp"
#include "cli/output.hpp"
#include "io/atomic_file.hpp"

int main(int argc, char** argv) {
  // A write past the limit on file sizes then fails like any other, and its partial file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  troika::io::remove_unfinished_file_on_signals();
  try {
    const int status = troika::cli::run_command_line(argc, argv);
    troika::cli::finish_printing();
    return status;
  } catch (const std::exception& error) {
    troika::cli::note(dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory on the host"
                                                                             : error.what());
    return troika::cli::exit_status_of(error);
  }
}
