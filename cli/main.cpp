// Turns every failure into one line on standard error and an exit status. Nothing calls setlocale, so the
// user's locale never reaches a number.
#include <csignal>
#include <new>
#include <string>
#include <utility>

#include "cli/command_line.hpp"
#include "cli/output.hpp"
#include "io/atomic_file.hpp"
#include "troika/error.hpp"

namespace {

constexpr int failure_status = 1;
constexpr int bad_input_status = 2;

int report(int status, std::string message) {
  troika::cli::note(std::move(message));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  using troika::ErrorCode;
  // A write past the limit on file sizes then fails like any other, and its partial file is removed.
  std::signal(SIGXFSZ, SIG_IGN);
  troika::io::remove_unfinished_file_on_signals();
  try {
    const int status = troika::cli::run_command_line(argc, argv);
    troika::cli::finish_printing();
    return status;
  } catch (const troika::Error& error) {
    const bool bad_input =
        error.code() == ErrorCode::invalid_argument || error.code() == ErrorCode::unsupported;
    return report(bad_input ? bad_input_status : failure_status, error.what());
  } catch (const std::bad_alloc&) {
    return report(failure_status, "out of memory on the host");
  } catch (const std::exception& error) {
    return report(failure_status, error.what());
  }
}
