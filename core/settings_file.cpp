#include "core/settings_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <system_error>

#include "core/fail.hpp"

namespace troika::detail {
namespace {

namespace fs = std::filesystem;

/// Some hundred thousand entries. More is another kind of file, named by mistake.
constexpr off_t most_bytes = off_t{16} << 20;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

std::string environment(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

/// Throws with errno's reason unless a call succeeded.
void require(bool succeeded, std::string_view verb, const SettingsFile& file) {
  if (succeeded) return;
  fail(ErrorCode::driver_failed, "cannot {} {} '{}': {}", verb, file.noun, file.path,
       std::generic_category().message(errno));
}

[[noreturn]] void refuse_other(const SettingsFile& file, std::string_view what) {
  refuse("cannot use {} '{}': it is {}{}", file.noun, file.path, what, file.cure);
}

constexpr std::string_view irregular = "not a regular file";

/// Makes writers take turns. It is on a file of its own, since the other is replaced.
class Lock {
 public:
  explicit Lock(const SettingsFile& file) {
    const std::string name = file.path + ".lock";
    // Another user's lock file may be read-only, which is enough on all but network file systems.
    const bool read_only = access(name.c_str(), W_OK) != 0 && errno == EACCES;
    descriptor_ = open(name.c_str(), (read_only ? O_RDONLY : O_RDWR) | O_CREAT | O_CLOEXEC, 0666);
    require(descriptor_ >= 0, "write", file);
    while (flock(descriptor_, LOCK_EX) != 0) {
      if (errno == EINTR) continue;
      close(descriptor_);
      require(false, "lock", file);
    }
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() {
    flock(descriptor_, LOCK_UN);  // Closing would not do if a forked child shares the descriptor.
    close(descriptor_);
  }

 private:
  int descriptor_ = -1;
};

/// The end of a chain of symbolic links, which need not exist yet.
fs::path followed(fs::path path) {
  constexpr int most_links = 40;
  std::error_code not_a_link;
  for (int i = 0; i < most_links; ++i) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

/// Writes the text under the file's path plus `suffix`, which no other writer is using, and renames it.
void replace(const SettingsFile& target, const std::string& suffix, const std::string& text) {
  const char* const path = target.path.c_str();
  struct stat old{};
  const bool exists = stat(path, &old) == 0;
  if (exists && !S_ISREG(old.st_mode)) refuse_other(target, irregular);
  require(!exists || access(path, W_OK) == 0, "write", target);
  const std::string unfinished = target.path + suffix;
  unlink(unfinished.c_str());
  const File file{std::fopen(unfinished.c_str(), "wbxe")};
  require(file != nullptr, "write", target);
  // Some file systems have no permissions, which is no reason to fail.
  if (exists) fchmod(fileno(file.get()), old.st_mode & 0777);
  if (std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() && std::fflush(file.get()) == 0 &&
      (fsync(fileno(file.get())) == 0 || errno == EINVAL) && std::rename(unfinished.c_str(), path) == 0) {
    return;
  }
  const int cause = errno;
  unlink(unfinished.c_str());
  errno = cause;
  require(false, "write", target);
}

}  // namespace

std::string settings_path(const char* variable, std::string_view name) {
  if (const std::string chosen = environment(variable); !chosen.empty()) return chosen == "off" ? "" : chosen;
  if (const std::string xdg = environment("XDG_DATA_HOME"); xdg.starts_with('/'))
    return fmt::format("{}/troika/{}", xdg, name);
  if (const std::string home = environment("HOME"); !home.empty())
    return fmt::format("{}/.local/share/troika/{}", home, name);
  return {};
}

std::optional<std::string> SettingsFile::read() const {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    require(errno == ENOENT || errno == ENOTDIR, "read", *this);
    return {};
  }
  if (!S_ISREG(status.st_mode)) refuse_other(*this, irregular);
  if (status.st_size > most_bytes) refuse_other(*this, "over 16 MiB");
  // The size is asked again, since another process may have replaced the file by now.
  const File file{std::fopen(path.c_str(), "rbe")};
  require(file != nullptr && fstat(fileno(file.get()), &status) == 0, "read", *this);
  std::string text(status.st_size, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  require(std::ferror(file.get()) == 0, "read", *this);
  return text;
}

void SettingsFile::change(const std::function<std::string(std::string_view)>& change) const {
  change(read().value_or(""));  // So that no lock file is made beside something that is refused.
  const fs::path real_path = followed(path);
  std::error_code error;
  if (real_path.has_parent_path()) fs::create_directories(real_path.parent_path(), error);
  if (error) fail(ErrorCode::driver_failed, "cannot write {} '{}': {}", noun, path, error.message());

  const SettingsFile target{noun, real_path, cure};
  const Lock lock{target};
  // Under the lock one name serves every writer, and what a killed one left is written over.
  replace(target, ".part", change(read().value_or("")));
}

void SettingsFile::write(const std::string& text) const {
  static std::atomic<int> writes = 0;
  replace({noun, followed(path), cure}, fmt::format(".{}-{}.part", getpid(), ++writes), text);
}

}  // namespace troika::detail
