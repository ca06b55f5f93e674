#include "core/tuning_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

#include "core/fail.hpp"

namespace troika::detail::tuning {
namespace {

namespace fs = std::filesystem;

/// Some hundred thousand entries. More is another kind of file, named by mistake.
constexpr off_t most_bytes = off_t{16} << 20;

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

/// Throws with errno's reason unless a call succeeded.
void require(bool succeeded, std::string_view verb, std::string_view path) {
  if (succeeded) return;
  fail(ErrorCode::driver_failed, "cannot {} the tuning file '{}': {}", verb, path,
       std::generic_category().message(errno));
}

/// Makes writers take turns. It is on a file of its own, since the tuning file is replaced.
class Lock {
 public:
  explicit Lock(const std::string& path) {
    const std::string name = path + ".lock";
    // Another user's lock file may be read-only, which is enough on all but network file systems.
    const bool read_only = access(name.c_str(), W_OK) != 0 && errno == EACCES;
    descriptor_ = open(name.c_str(), (read_only ? O_RDONLY : O_RDWR) | O_CREAT | O_CLOEXEC, 0666);
    require(descriptor_ >= 0, "write", path);
    while (flock(descriptor_, LOCK_EX) != 0) {
      if (errno == EINTR) continue;
      close(descriptor_);
      require(false, "lock", path);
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

/// Under the Lock, so one name serves every writer, and what a killed one left is written over.
void replace(const std::string& path, const std::string& text) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  require(!exists || access(path.c_str(), W_OK) == 0, "write", path);
  const std::string unfinished = path + ".part";
  unlink(unfinished.c_str());
  const File file{std::fopen(unfinished.c_str(), "wbxe")};
  require(file != nullptr, "write", path);
  // Some file systems have no permissions, which is no reason to fail.
  if (exists) fchmod(fileno(file.get()), old.st_mode & 0777);
  if (std::fwrite(text.data(), 1, text.size(), file.get()) == text.size() && std::fflush(file.get()) == 0 &&
      (fsync(fileno(file.get())) == 0 || errno == EINVAL) &&
      std::rename(unfinished.c_str(), path.c_str()) == 0) {
    return;
  }
  const int cause = errno;
  unlink(unfinished.c_str());
  errno = cause;
  require(false, "write", path);
}

}  // namespace

std::vector<Line> read_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    require(errno == ENOENT || errno == ENOTDIR, "read", path);
    return parse("", path);
  }
  if (!S_ISREG(status.st_mode) || status.st_size > most_bytes) {
    refuse("cannot use the tuning file '{}': it is {}; set TROIKA_TUNING_FILE to another, or to off", path,
           S_ISREG(status.st_mode) ? "over 16 MiB" : "not a regular file");
  }
  // The size is asked again, since another process may have replaced the file by now.
  const File file{std::fopen(path.c_str(), "rbe")};
  require(file != nullptr && fstat(fileno(file.get()), &status) == 0, "read", path);
  std::string text(status.st_size, '\0');
  text.resize(std::fread(text.data(), 1, text.size(), file.get()));
  require(std::ferror(file.get()) == 0, "read", path);
  return parse(text, path);
}

void change_file(const std::string& path, const std::function<void(std::vector<Line>&)>& change) {
  static_cast<void>(read_file(path));  // So that no lock file is made beside something that is refused.
  const fs::path target = followed(path);
  std::error_code error;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  if (error) fail(ErrorCode::driver_failed, "cannot write the tuning file '{}': {}", path, error.message());

  const Lock lock{target};
  std::vector<Line> lines = read_file(path);
  change(lines);
  replace(target, to_text(lines));
}

}  // namespace troika::detail::tuning
