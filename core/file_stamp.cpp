#include "core/file_stamp.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

namespace troika::detail {

std::string stamp_of(const std::filesystem::path& file) {
  std::error_code error;
  const std::string path = std::filesystem::absolute(file, error);
  struct stat status{};
  if (error || stat(path.c_str(), &status) != 0) return {};
  return fmt::format("{} {}.{:09} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec, path);
}

bool is_unchanged(std::string_view stamp) {
  const std::size_t path = stamp.find('/');
  return path != std::string_view::npos && stamp_of(stamp.substr(path)) == stamp;
}

}  // namespace troika::detail
