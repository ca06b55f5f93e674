// NumPy's .npy: a magic word, a version, the header's length, the header, and the elements.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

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

/// Reads elements whose first axis varies fastest, a tile at a time, so that they are never held twice. The
/// file is a matrix with a line for each index of the last axis, and a tile is a part of some of its lines.
void read_fortran_order(const InputFile& file, std::uint64_t start, HostArray& array) {
  constexpr std::int64_t tile_elements = 1 << 17;
  constexpr std::int64_t longest_part = 1 << 11;
  const Shape& shape = array.shape();
  const Strides strides = Strides::row_major(shape);
  const auto width = static_cast<std::int64_t>(size_of(array.type()));
  const std::int64_t lines = shape[-1];
  const std::int64_t length = shape.size() / lines;
  const std::int64_t part = std::min(length, longest_part);
  for (std::int64_t line = 0; line < lines; line += tile_elements / part) {
    for (std::int64_t begin = 0; begin < length; begin += part) {
      const std::int64_t across = std::min(tile_elements / part, lines - line);
      const std::int64_t along = std::min(part, length - begin);
      HostArray tile{array.type(), {across, along}};
      // Whole lines follow one another in the file.
      const std::int64_t run = along == length ? across * along : along;
      for (std::int64_t i = 0; i * run < across * along; ++i) {
        file.read_at(start + ((line + i) * length + begin) * width,
                     tile.bytes().subspan(i * run * width, run * width));
      }
      const HostArray turned = packed(tile, {along, across}, {1, along});
      for (std::int64_t i = 0; i < along; ++i) {
        std::int64_t target = line;
        for (std::int64_t axis = 0, rest = begin + i; rest > 0; rest /= shape.begin()[axis++]) {
          target += rest % shape.begin()[axis] * strides.begin()[axis];
        }
        std::memcpy(&array.bytes()[target * width], &turned.bytes()[i * across * width], across * width);
      }
    }
  }
}

}  // namespace

HostArray read_npy(InputFile& file) {
  const NpyHeader header = read_header(file);
  const std::uint64_t promised = header.shape.size() * size_of(header.type);
  if (promised > file.remaining()) {
    file.refuse(fmt::format("the file is cut short: {} of shape {} needs {} bytes, but {} follow the header",
                            name_of(header.type), to_string(header.shape), promised, file.remaining()));
  }
  if (promised < file.remaining()) {
    file.note(fmt::format("the {} bytes after the first array are ignored", file.remaining() - promised));
  }
  HostArray array = file.allocate(header.type, header.shape);
  if (header.fortran_order && header.shape.rank() > 1 && promised > 0) {
    read_fortran_order(file, file.size() - file.remaining(), array);
  } else {
    file.read(array.bytes());
  }
  if (header.byte_order != std::endian::native) swap_bytes(array);
  if (header.is_bool) {
    for (std::byte& value : array.bytes()) value = std::min(value, std::byte{1});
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
