#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/host_array.hpp"
#include "io/stream.hpp"
#include "troika/error.hpp"

namespace troika::io {

/// A regular file, open for reading. Its size is known, so a header's promise can be checked against it.
class InputFile {
 public:
  explicit InputFile(std::string path);

  [[nodiscard]] std::uint64_t size() const noexcept { return size_; }
  /// Bytes not yet read.
  [[nodiscard]] std::uint64_t remaining() const;
  /// Up to `count` bytes from `offset` on. They stay unread.
  [[nodiscard]] std::string peek(std::uint64_t offset, std::size_t count) const;

  /// These refuse a file that ends too soon.
  void read(std::span<std::byte> bytes);
  void read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
  [[nodiscard]] std::string read_text(std::size_t count);

  /// An array for the file's contents. One larger than this machine's memory is out_of_memory at once.
  [[nodiscard]] HostArray allocate(Type type, const Shape& shape) const;

  /// For libraries that do their own reading.
  [[nodiscard]] std::FILE* stream() const noexcept { return stream_.get(); }

  /// Throws an Error that names the file.
  [[noreturn]] void refuse(std::string_view cause, ErrorCode code = ErrorCode::invalid_argument) const;
  /// The same for a kind of file that we do not read, with a list of those that we do.
  [[noreturn]] void refuse_format(std::string_view cause) const;
  /// The same after a failed read, where an error of the stream, or its end, says more than `cause`.
  [[noreturn]] void fail(std::string_view cause) const;

  /// Keeps a remark for the user, with the file's name.
  void note(std::string_view remark);
  [[nodiscard]] const std::vector<std::string>& notes() const noexcept { return notes_; }

 private:
  void check_memory(std::uint64_t bytes) const;

  std::string path_;
  Stream stream_;
  std::uint64_t size_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace troika::io
