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

  const std::size_t count = call->arguments.size();
  std::size_t space = 0;
  for (const std::size_t bytes : call->argument_bytes) space += bytes + alignment_for(bytes);
  storage_ =
      std::make_unique_for_overwrite<std::byte[]>(count * (sizeof(void*) + sizeof(std::size_t)) + space);
  auto* const addresses = reinterpret_cast<const void**>(storage_.get());
  auto* const sizes = reinterpret_cast<std::size_t*>(addresses + count);

  void* next = sizes + count;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t bytes = sizes[index] = call->argument_bytes[index];
    std::align(alignment_for(bytes), bytes, next, space);
    addresses[index] = std::memcpy(next, call->arguments[index], bytes);
    next = static_cast<std::byte*>(next) + bytes;
    space -= bytes;
  }
  call->arguments = {addresses, count};
  call->argument_bytes = {sizes, count};
}

}  // namespace troika::detail
