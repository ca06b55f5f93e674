#pragma once

#include <memory>
#include <utility>

namespace troika::detail {

/// The runtime's way into a handle. Not part of the API.
struct Access;

/// Shared ownership that is never empty: moving copies, so a handle stays usable after std::move.
template <typename State>
class Handle {  // NOLINT(cppcoreguidelines-special-member-functions)
 public:
  explicit Handle(std::shared_ptr<State> state) noexcept : state_{std::move(state)} {}
  Handle(const Handle&) noexcept = default;
  Handle& operator=(const Handle&) noexcept = default;
  ~Handle() = default;

  State* operator->() const noexcept { return state_.get(); }
  State& operator*() const noexcept { return *state_; }
  [[nodiscard]] const std::shared_ptr<State>& shared() const noexcept { return state_; }
  bool operator==(const Handle&) const noexcept = default;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace troika::detail
