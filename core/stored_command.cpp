#include "core/stored_command.hpp"

#include <cstring>
#include <memory>

namespace troika::detail {
namespace {

/// A type's alignment divides its size, so the size's lowest set bit is always enough.
std::size_t alignment_for(std::size_t bytes) {
  return backend::alignment_of(reinterpret_cast<const void*>(bytes));
}

}  // namespace

StoredCommand::StoredCommand(const backend::Command& command) : command_{command} {
  auto* call = std::get_if<backend::KernelCall>(&command_);
  if (call == nullptr) return;

  argument_bytes_.assign(call->argument_bytes.begin(), call->argument_bytes.end());
  std::size_t space = 0;
  for (const std::size_t bytes : argument_bytes_) space += bytes + alignment_for(bytes);
  values_.resize(space);
  arguments_.reserve(argument_bytes_.size());

  void* next = values_.data();
  for (const std::size_t bytes : argument_bytes_) {
    std::align(alignment_for(bytes), bytes, next, space);
    arguments_.push_back(std::memcpy(next, call->arguments[arguments_.size()], bytes));
    next = static_cast<std::byte*>(next) + bytes;
    space -= bytes;
  }
  call->arguments = arguments_;
  call->argument_bytes = argument_bytes_;
}

}  // namespace troika::detail
