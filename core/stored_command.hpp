#pragma once

#include <cstddef>
#include <vector>

#include "core/backend.hpp"

namespace troika::detail {

/// A command with its own copy of any arguments, to be run later. Moving it leaves that copy where it is.
class StoredCommand {
 public:
  explicit StoredCommand(const backend::Command& command);
  StoredCommand(StoredCommand&&) noexcept = default;
  StoredCommand& operator=(StoredCommand&&) noexcept = default;
  StoredCommand(const StoredCommand&) = delete;
  StoredCommand& operator=(const StoredCommand&) = delete;
  ~StoredCommand() = default;

  [[nodiscard]] const backend::Command& get() const noexcept { return command_; }

 private:
  backend::Command command_;
  std::vector<std::byte> values_;
  std::vector<const void*> arguments_;
  std::vector<std::size_t> argument_bytes_;
};

}  // namespace troika::detail
