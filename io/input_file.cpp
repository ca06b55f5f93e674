#include "io/input_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace troika::io {
namespace {

constexpr std::string_view cut_short = "the file is cut short";

}  // namespace

InputFile::InputFile(std::string path) : path_{std::move(path)} {
  struct stat status{};
  if (::stat(path_.c_str(), &status) != 0) refuse(std::strerror(errno));
  if (S_ISDIR(status.st_mode)) refuse("it is a folder");
  if (!S_ISREG(status.st_mode)) refuse("it is a pipe or a device; save the data to a file first");
  stream_.reset(std::fopen(path_.c_str(), "rbe"));
  if (!stream_) refuse(std::strerror(errno));
  size_ = status.st_size;
}

std::uint64_t InputFile::remaining() const {
  const auto position = static_cast<std::uint64_t>(::ftello(stream()));
  return position < size_ ? size_ - position : 0;
}

std::string InputFile::head(std::size_t count) const {
  std::string text(count, '\0');
  const ssize_t got = ::pread(::fileno(stream()), text.data(), count, 0);
  if (got < 0) refuse(std::strerror(errno));
  text.resize(got);
  return text;
}

void InputFile::read(std::span<std::byte> bytes) {
  if (std::fread(bytes.data(), 1, bytes.size(), stream()) != bytes.size()) fail(cut_short);
}

std::string InputFile::read_text(std::size_t count) {
  if (count > remaining()) refuse(cut_short);
  std::string text(count, '\0');
  read(std::as_writable_bytes(std::span{text}));
  return text;
}

void InputFile::refuse(std::string_view cause, ErrorCode code) const {
  throw Error{code, fmt::format("cannot read '{}': {}", path_, cause)};
}

void InputFile::fail(std::string_view cause) const {
  if (std::ferror(stream()) != 0) refuse(std::strerror(errno));
  refuse(std::feof(stream()) != 0 ? cut_short : cause);
}

}  // namespace troika::io
