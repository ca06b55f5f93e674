#pragma once

#include <cstddef>
#include <memory>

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
  /// The arguments' addresses, their sizes and their values, in one allocation since each launch pays for it.
  std::unique_ptr<std::byte[]> storage_;
};

}  // namespace troika::detail
