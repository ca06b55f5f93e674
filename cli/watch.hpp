// Outliving work that is interrupted or crashes, for long enough to save what it has done.
#pragma once

#include <functional>

namespace troika::cli {

/// Runs `work` on another thread. Returns 0 when that returns, and throws what it throws.
///
/// If a signal would end the process first, as Ctrl-C or a crash in a driver does, this returns the signal at
/// once, even if a device hangs. `work` may then still be running: keep all that it uses alive, and end with
/// die_of.
[[nodiscard]] int watch(const std::function<void()>& work);

/// Whether the signal tells of a fault, and not of a request to stop.
[[nodiscard]] bool is_crash(int signal);

/// Ends the process as the signal would have, so that a shell's loop stops too.
[[noreturn]] void die_of(int signal);

}  // namespace troika::cli
