// NumPy's .npy: a magic word, a version, the header's length, the header, and the elements.
#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "io/formats.hpp"
#include "io/npy_header.hpp"

namespace troika::io {
namespace {

NpyHeader read_header(InputFile& file) {
  const std::string start = file.read_text(npy_signature.size() + 2);
  const auto version = static_cast<unsigned char>(start[npy_signature.size()]);
  if (version < 1 || version > 3) {
    file.refuse(fmt::format("it is .npy version {}, but only 1 to 3 are known", version));
  }
  std::size_t length = 0;
  for (int shift = 0; const char byte : file.read_text(version == 1 ? 2 : 4)) {
    length |= std::size_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  const std::string text = file.read_text(length);
  try {
    return parse_npy_header(text);
  } catch (const Error& error) {
    file.refuse(error.what(), error.code());
  }
}

void swap_bytes(HostArray& array) {
  const std::size_t width = size_of(array.type()) / (is_complex(array.type()) ? 2 : 1);
  const std::span<std::byte> bytes = array.bytes();
  for (std::size_t at = 0; at < bytes.size(); at += width) std::ranges::reverse(bytes.subspan(at, width));
}

Strides column_major(const Shape& shape) {
  std::vector<std::int64_t> strides{1};
  for (int axis = 0; axis + 1 < shape.rank(); ++axis) strides.push_back(strides.back() * shape[axis]);
  return Strides{strides};
}

}  // namespace

HostArray read_npy(InputFile& file) {
  const NpyHeader header = read_header(file);
  const std::uint64_t promised = header.shape.size() * size_of(header.type);
  if (promised > file.remaining()) {
    file.refuse(fmt::format("the file is cut short: {} of shape {} needs {} bytes, but {} follow the header",
                            name_of(header.type), to_string(header.shape), promised, file.remaining()));
  }
  HostArray array{header.type, header.shape};
  file.read(array.bytes());
  if (header.byte_order != std::endian::native) swap_bytes(array);
  if (header.is_bool) {
    for (std::byte& value : array.bytes()) value = std::min(value, std::byte{1});
  }
  if (header.fortran_order && header.shape.rank() > 1 && promised > 0) {
    return packed(array, header.shape, column_major(header.shape));
  }
  return array;
}

void write_npy(AtomicFile& file, const HostArray& array) {
  constexpr std::size_t alignment = 64;
  constexpr std::size_t before_header = npy_signature.size() + 4;
  std::string header = npy_header_text(array.type(), array.shape());
  header.append(alignment - 1 - (before_header + header.size()) % alignment, ' ');
  header += '\n';
  file.write(npy_signature);
  file.write(
      std::string{1, 0, static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)});
  file.write(header);
  file.write(array.bytes());
}

}  // namespace troika::io
