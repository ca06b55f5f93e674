#include "core/program_cache.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

namespace troika::detail::program_cache {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t default_limit_mib = 256;
/// Finished and unfinished entries have it, and nothing else in the folder is ever removed.
constexpr std::string_view extension = ".troika-program";

/// An entry is this, the whole key, so that names may collide, and the payload.
struct Header {
  std::array<char, 8> magic{'T', 'R', 'O', 'I', 'K', 'A', 'P', 'C'};
  std::uint64_t format_version = 1;
  std::uint64_t key_bytes = 0;
  std::uint64_t payload_bytes = 0;
  std::uint64_t payload_checksum = 0;

  bool operator==(const Header&) const = default;
};

/// 64-bit FNV-1a.
std::uint64_t checksum(std::span<const std::byte> bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::byte byte : bytes) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
  return hash;
}

Header header_for(std::string_view key, std::span<const std::byte> payload) {
  return {.key_bytes = key.size(), .payload_bytes = payload.size(), .payload_checksum = checksum(payload)};
}

std::string_view environment(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

std::uintmax_t limit_bytes() {
  const std::string_view text = environment("TROIKA_CACHE_MIB");
  std::uint32_t mib = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mib);
  return (error == std::errc{} && end == text.data() + text.size() ? mib : default_limit_mib) << 20;
}

/// Empty if there is none.
fs::path folder() {
  if (limit_bytes() == 0) return {};
  if (fs::path chosen = environment("TROIKA_CACHE_DIR"); !chosen.empty()) return chosen;
  if (const fs::path xdg = environment("XDG_CACHE_HOME"); xdg.is_absolute()) return xdg / "troika";
  if (const fs::path home = environment("HOME"); !home.empty()) return home / ".cache" / "troika";
  return {};
}

fs::path path_for(std::string_view key, std::string_view suffix = "") {
  return folder() / fmt::format("{:016x}{}{}", checksum(std::as_bytes(std::span{key})), suffix, extension);
}

void evict_beyond_limit() {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t bytes;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::error_code error;
  for (fs::directory_iterator file{folder(), error}; file != fs::directory_iterator{};
       file.increment(error)) {
    if (file->path().extension() != extension) continue;
    const std::uintmax_t bytes = file->file_size(error);
    if (!error) entries.push_back({file->last_write_time(error), bytes, file->path()});
  }
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  const std::uintmax_t limit = limit_bytes();
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.bytes;
    if (total > limit) fs::remove(entry.path, error);
  }
}

}  // namespace

bool is_writable() {
  const fs::path path = folder();
  std::error_code error;
  if (!path.empty()) fs::create_directories(path, error);
  return !path.empty() && !error && access(path.c_str(), W_OK) == 0;
}

std::optional<std::vector<std::byte>> load(std::string_view key) {
  if (folder().empty()) return {};
  const fs::path path = path_for(key);
  std::error_code error;
  const std::uintmax_t file_bytes = fs::file_size(path, error);
  if (error || file_bytes < sizeof(Header) + key.size() || file_bytes > limit_bytes()) return {};

  Header header;
  std::string stored_key(key.size(), '\0');
  std::vector<std::byte> payload(file_bytes - sizeof header - key.size());
  std::ifstream file{path, std::ios::binary};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  file.read(stored_key.data(), std::ssize(stored_key));
  file.read(reinterpret_cast<char*>(payload.data()), std::ssize(payload));
  if (!file || stored_key != key || header != header_for(key, payload)) return {};
  fs::last_write_time(path, fs::file_time_type::clock::now(), error);
  return payload;
}

void store(std::string_view key, std::span<const std::byte> payload) {
  const Header header = header_for(key, payload);
  const fs::path unfinished = path_for(key, fmt::format("-{}-{:08x}", getpid(), std::random_device{}()));
  std::ofstream file{unfinished, std::ios::binary};
  file.write(reinterpret_cast<const char*>(&header), sizeof header);
  file << key;
  file.write(reinterpret_cast<const char*>(payload.data()), std::ssize(payload));
  file.close();

  std::error_code error;
  if (file) fs::rename(unfinished, path_for(key), error);
  if (!file || error) fs::remove(unfinished, error);
  evict_beyond_limit();
}

}  // namespace troika::detail::program_cache
