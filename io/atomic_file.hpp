#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "io/stream.hpp"

namespace troika::io {

/// Throws if no file can be written at `path`. Call it before the work whose result would be lost.
/// A missing folder, or a path that is a folder, is invalid_argument; anything else is driver_failed.
void check_writable(const std::string& path);

/// Makes SIGINT, SIGTERM, SIGHUP and SIGQUIT remove the unfinished part of the latest AtomicFile before they
/// end the process. A signal that is being ignored stays so.
void remove_unfinished_file_on_signals();

/// A file that appears whole or not at all: it is written beside its target, and commit() renames it.
/// An old file's permissions and the symbolic links to it are kept. A device or a pipe is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span{text})); }
  void commit();

  /// For libraries that do their own writing.
  [[nodiscard]] std::FILE* stream() const noexcept { return stream_.get(); }
  /// Throws for such a library: the system's reason if the stream has failed, else `cause`.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  void require(bool succeeded) const;

  std::string path_;
  std::string target_;     ///< path_ with its links followed.
  std::string temporary_;  ///< Empty when there is nothing to rename or remove.
  Stream stream_;
};

}  // namespace troika::io
