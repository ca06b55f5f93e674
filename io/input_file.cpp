#include "io/input_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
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

std::string InputFile::peek(std::uint64_t offset, std::size_t count) const {
  std::string text(offset < size_ ? std::min<std::uint64_t>(count, size_ - offset) : 0, '\0');
  read_at(offset, std::as_writable_bytes(std::span{text}));
  return text;
}

void InputFile::read(std::span<std::byte> bytes) {
  if (std::fread(bytes.data(), 1, bytes.size(), stream()) != bytes.size()) fail(cut_short);
}

void InputFile::read_at(std::uint64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = ::pread(::fileno(stream()), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got <= 0) refuse(got < 0 ? std::strerror(errno) : cut_short);
    bytes = bytes.subspan(got);
    offset += got;
  }
}

std::string InputFile::read_text(std::size_t count) {
  if (count > remaining()) refuse(cut_short);
  check_memory(count);
  std::string text(count, '\0');
  read(std::as_writable_bytes(std::span{text}));
  return text;
}

HostArray InputFile::allocate(Type type, const Shape& shape) const {
  check_memory(shape.size() * size_of(type));
  return {type, shape};
}

// Linux may grant more memory than it has, and then kill the process for using it.
void InputFile::check_memory(std::uint64_t bytes) const {
  const std::uint64_t memory = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
  if (bytes <= memory) return;
  refuse(
      fmt::format("its contents need {} MiB of memory, but this machine has {}", bytes >> 20, memory >> 20),
      ErrorCode::out_of_memory);
}

void InputFile::note(std::string_view remark) { notes_.push_back(fmt::format("in '{}', {}", path_, remark)); }

void InputFile::refuse_format(std::string_view cause) const {
  refuse(fmt::format("{}; give a .npy, Matrix Market, PNG, JPEG, PNM or WAV file, or a text table", cause),
         ErrorCode::unsupported);
}

void InputFile::refuse(std::string_view cause, ErrorCode code) const {
  throw Error{code, fmt::format("cannot read '{}': {}", path_, cause)};
}

void InputFile::fail(std::string_view cause) const {
  if (std::ferror(stream()) != 0) refuse(std::strerror(errno));
  refuse(std::feof(stream()) != 0 ? cut_short : cause);
}

}  // namespace troika::io
