#include "io/atomic_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <utility>

#include "troika/error.hpp"

namespace troika::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(ErrorCode code, std::string_view path, std::string_view cause) {
  throw Error{code, fmt::format("cannot write '{}': {}", path, cause)};
}

/// The end of a chain of symbolic links, which need not exist yet.
fs::path followed(fs::path path) {
  constexpr int max_links = 40;
  for (int i = 0; i < max_links; ++i) {
    std::error_code not_a_link;
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

fs::path folder_of(const fs::path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

/// Not found, too, where the system will not say.
fs::file_status status_of(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

/// For the signal handler, which may run on any thread at any time, so the name is never freed.
std::array<char, PATH_MAX> unfinished_name;
std::atomic<bool> is_unfinished;

void set_unfinished(const std::string& name) {
  is_unfinished = false;
  if (name.empty() || name.size() >= unfinished_name.size()) return;
  unfinished_name[name.copy(unfinished_name.data(), name.size())] = '\0';
  is_unfinished = true;
}

void remove_and_end(int signal) {
  if (is_unfinished) ::unlink(unfinished_name.data());
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void remove_unfinished_file_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, remove_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

void check_writable(const std::string& path) {
  const fs::file_status old = status_of(path);
  if (fs::is_directory(old)) cannot_write(ErrorCode::invalid_argument, path, "it is a folder");
  if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT && errno != ENOTDIR) {
    cannot_write(ErrorCode::driver_failed, path, std::strerror(errno));
  }
  if (fs::is_other(old)) return;
  const fs::path folder = folder_of(followed(path));
  if (!fs::is_directory(status_of(folder))) {
    cannot_write(ErrorCode::invalid_argument, path, fmt::format("there is no folder '{}'", folder.string()));
  }
  if (::access(folder.c_str(), W_OK | X_OK) != 0) {
    cannot_write(ErrorCode::driver_failed, path, std::strerror(errno));
  }
}

AtomicFile::AtomicFile(std::string path) : path_{std::move(path)}, target_{followed(path_)} {
  check_writable(path_);
  const fs::file_status old = status_of(path_);
  if (fs::is_other(old)) {
    stream_.reset(std::fopen(path_.c_str(), "wbe"));
    require(stream_ != nullptr);
    return;
  }
  // Unlike mkstemp, an exclusive fopen leaves a new file's permissions to the umask.
  for (int attempt = 0; !stream_; ++attempt) {
    temporary_ = folder_of(target_) / fmt::format(".troika-{}-{}.part", ::getpid(), attempt);
    set_unfinished(temporary_);
    stream_.reset(std::fopen(temporary_.c_str(), "wbxe"));
    require(stream_ != nullptr || errno == EEXIST);
  }
  // Some file systems have no permissions, which is no reason to fail.
  if (fs::exists(old)) ::fchmod(::fileno(stream()), static_cast<mode_t>(old.permissions() & fs::perms::all));
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
  set_unfinished("");
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  require(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), stream()) == bytes.size());
}

void AtomicFile::commit() {
  require(std::fflush(stream()) == 0);
  // Waiting for the disk is slow, so it is done only where a power cut could cost an old file.
  if (fs::is_regular_file(status_of(target_))) require(::fsync(::fileno(stream())) == 0 || errno == EINVAL);
  require(std::fclose(stream_.release()) == 0);
  if (!temporary_.empty()) require(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void AtomicFile::fail(std::string_view cause) const {
  require(std::ferror(stream()) == 0);
  cannot_write(ErrorCode::driver_failed, path_, cause);
}

void AtomicFile::require(bool succeeded) const {
  if (!succeeded) cannot_write(ErrorCode::driver_failed, path_, std::strerror(errno));
}

}  // namespace troika::io
