#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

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
  /// Up to `count` bytes from the start of the file. They stay unread.
  [[nodiscard]] std::string head(std::size_t count) const;

  /// These refuse a file that ends too soon.
  void read(std::span<std::byte> bytes);
  [[nodiscard]] std::string read_text(std::size_t count);

  /// For libraries that do their own reading.
  [[nodiscard]] std::FILE* stream() const noexcept { return stream_.get(); }

  /// Throws an Error that names the file.
  [[noreturn]] void refuse(std::string_view cause, ErrorCode code = ErrorCode::invalid_argument) const;
  /// The same after a failed read, where an error of the stream, or its end, says more than `cause`.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::string path_;
  Stream stream_;
  std::uint64_t size_ = 0;
};

}  // namespace troika::io
