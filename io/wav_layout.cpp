#include "io/wav_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace troika::io {
namespace {

/// A chunk begins with a name of four letters and the size of its contents.
constexpr std::size_t chunk_header_bytes = 8;

/// Bytes of the file, as unsigned integers.
struct Fields {
  std::string bytes;
  std::endian order;

  /// Those beyond the end are 0.
  [[nodiscard]] std::uint64_t at(std::size_t offset, std::size_t width) const {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width && offset + width <= bytes.size(); ++i) {
      const std::size_t next = order == std::endian::big ? i : width - 1 - i;
      value = value << 8 | static_cast<unsigned char>(bytes[offset + next]);
    }
    return value;
  }
};

[[noreturn]] void damaged(const InputFile& file, std::string_view cause) {
  file.refuse(fmt::format("it is a damaged WAV: {}", cause));
}

WavCoding coding_of(const InputFile& file, const Fields& format) {
  constexpr std::uint64_t extensible = 0xFFFE;
  const std::uint64_t tag = format.at(0, 2) == extensible ? format.at(24, 4) : format.at(0, 2);
  switch (tag) {
    case 0x01: return WavCoding::integer;
    case 0x03: return WavCoding::floating;
    case 0x06:                                // A-law
    case 0x07: return WavCoding::companded;   // mu-law
    case 0x02:                                // Microsoft's ADPCM
    case 0x11:                                // IMA's
    case 0x31: return WavCoding::compressed;  // GSM 6.10
    default:
      file.refuse(
          fmt::format("it is a WAV in encoding {:#06x}, which is not supported; convert it to PCM", tag),
          ErrorCode::unsupported);
  }
}

void parse_format(const InputFile& file, const Fields& format, WavLayout& layout) {
  if (format.bytes.size() < 16) damaged(file, "no whole format chunk comes before its samples");
  layout.coding = coding_of(file, format);
  layout.channels = format.at(2, 2);
  layout.rate = format.at(4, 4);
  layout.block_bytes = format.at(12, 2);
  const std::uint64_t bits = format.at(14, 2);
  if (layout.channels == 0 || layout.rate == 0 || layout.block_bytes == 0) {
    damaged(file, "its channel count, sample rate or frame size is 0");
  }
  if (layout.coding == WavCoding::compressed) return;
  if (bits > 64 || layout.block_bytes != layout.channels * ((bits + 7) / 8)) {
    damaged(file, fmt::format("{} channel(s) of {} bits do not make its frames of {} bytes", layout.channels,
                              bits, layout.block_bytes));
  }
}

/// A program that writes to a pipe cannot go back to give the size, so it gives about 2 or 4 GiB.
bool stands_for_unknown(std::uint64_t size) {
  constexpr std::uint64_t margin = 1 << 16;
  return (1ULL << 31) - size <= margin || (1ULL << 32) - size <= margin;
}

/// Whether what the file holds from `offset` on may follow the samples: a chunk, a tag or a little padding.
bool is_trailer(const InputFile& file, std::uint64_t offset, std::endian order) {
  constexpr std::size_t most_padding = 4096;
  const Fields rest{file.peek(offset, most_padding), order};
  if (rest.bytes.starts_with("ID3") || rest.bytes.starts_with("TAG")) return true;
  if (rest.bytes.size() < most_padding && rest.bytes.find_first_not_of('\0') == std::string::npos)
    return true;
  const auto is_printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
  return std::ranges::all_of(rest.bytes.substr(0, 4), is_printable) &&
         offset + chunk_header_bytes + rest.at(4, 4) <= file.size();
}

/// How many bytes of samples there are, where the header says `stated`.
std::uint64_t sample_bytes(const InputFile& file, const WavLayout& layout, std::uint64_t stated) {
  const std::uint64_t present = file.size() - layout.start;
  if (stated > present) {
    if (stands_for_unknown(stated)) return present;
    file.refuse(fmt::format("the file is cut short: its header promises {} bytes of samples, but {} follow",
                            stated, present));
  }
  // An odd size should be padded by a byte, which some writers forget.
  const std::uint64_t end = layout.start + stated;
  if (!is_trailer(file, end + stated % 2, layout.byte_order) && !is_trailer(file, end, layout.byte_order)) {
    damaged(file, fmt::format("its header counts {} bytes of samples, but {} follow; was the recording "
                              "interrupted?",
                              stated, present));
  }
  return stated;
}

}  // namespace

WavLayout read_wav_layout(const InputFile& file) {
  WavLayout layout{.byte_order = file.peek(0, 4) == "RIFX" ? std::endian::big : std::endian::little};
  const auto fields = [&](std::uint64_t offset, std::uint64_t count) {
    constexpr std::uint64_t most_needed = 40;
    return Fields{file.peek(offset, std::min(count, most_needed)), layout.byte_order};
  };
  Fields format{};
  Fields long_sizes{};  // RF64's, which replace those of 32 bits.
  for (std::uint64_t offset = 12; offset + chunk_header_bytes <= file.size();) {
    const Fields header = fields(offset, chunk_header_bytes);
    const std::uint64_t size = header.at(4, 4);
    offset += chunk_header_bytes;
    if (header.bytes.starts_with("fmt ")) format = fields(offset, size);
    if (header.bytes.starts_with("ds64")) long_sizes = fields(offset, size);
    if (header.bytes.starts_with("data")) {
      parse_format(file, format, layout);
      layout.start = offset;
      const std::uint64_t stated = long_sizes.bytes.empty() ? size : long_sizes.at(8, 8);
      layout.blocks = sample_bytes(file, layout, stated) / layout.block_bytes;
      return layout;
    }
    offset += size + size % 2;
  }
  file.refuse("the file is cut short: it ends before its samples begin");
}

}  // namespace troika::io
