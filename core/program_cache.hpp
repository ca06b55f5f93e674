// Compiled programs on disk, shared by every process of a user. It is only a cache: a missing, damaged or
// unwritable one costs a compilation and nothing else, so nothing here reports a failure.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace troika::detail::program_cache {

/// False if the environment turns the cache off, or gives it no folder that can be written.
[[nodiscard]] bool is_writable();

[[nodiscard]] std::optional<std::vector<std::byte>> load(std::string_view key);

/// Replaces the key's entry atomically, then removes the least recently used ones beyond the size limit.
void store(std::string_view key, std::span<const std::byte> payload);

}  // namespace troika::detail::program_cache
