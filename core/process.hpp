// Living in someone else's process: fork and exit.
#pragma once

#include <memory>
#include <utility>

namespace troika::detail {

/// Called before any driver or thread is first used. Throws in a child forked after that: it has none of the
/// parent's threads, and may have locks that they held.
void check_process();

[[nodiscard]] bool is_forked() noexcept;

/// The state behind a handle. A forked child abandons it, since destroying it would wait for those threads.
template <typename State, typename... Args>
std::shared_ptr<State> make_state(Args&&... arguments) {
  return {new State{std::forward<Args>(arguments)...}, [](const State* state) {
            if (!is_forked()) delete state;
          }};
}

/// An object that outlives every static destructor, so that a handle in a static can still use it.
template <typename T>
T& everlasting() {
  static T* const object = new T{};
  return *object;
}

}  // namespace troika::detail
