#include "core/program_cache.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>

#include "tests/fuzz/support.hpp"

namespace troika::test {
namespace {

namespace cache = detail::program_cache;

constexpr std::string_view key = "the key";
const auto payload = std::as_bytes(std::span{"the payload"});

/// A sound entry, in a cache of its own.
struct Entry {
  Entry() {
    require(::mkdtemp(folder.data()) != nullptr && ::setenv("TROIKA_CACHE_DIR", folder.c_str(), 1) == 0);
    cache::store(key, payload);
    path = *std::filesystem::directory_iterator{folder};
    std::ifstream file{path, std::ios::binary};
    bytes.assign(std::istreambuf_iterator{file}, {});
  }
  ~Entry() { std::filesystem::remove_all(folder); }

  std::string folder = std::filesystem::temp_directory_path() / "troika-fuzz-XXXXXX";
  std::filesystem::path path;
  std::string bytes;
};

}  // namespace

/// The input is the damage: it gives the entry its length, and flips its bits. Only a sound one may load.
void fuzz(std::string_view bytes) {
  static const Entry sound;
  std::string damaged{bytes};
  for (std::size_t i = 0; i < std::min(damaged.size(), sound.bytes.size()); ++i) damaged[i] ^= sound.bytes[i];
  std::ofstream{sound.path, std::ios::binary} << damaged;
  const std::optional<std::vector<std::byte>> loaded = cache::load(key);
  require(loaded.has_value() == (damaged == sound.bytes));
  require(!loaded || std::ranges::equal(*loaded, payload));
}

}  // namespace troika::test
