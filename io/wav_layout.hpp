// libsndfile makes the best of a damaged WAV without a word: it reads what is there of one that is cut short,
// drops what follows a size that is too small, and guesses at sizes that disagree. So we check the header.
#pragma once

#include <bit>
#include <cstdint>

#include "io/input_file.hpp"

namespace troika::io {

enum class WavCoding { integer, floating, companded, compressed };

struct WavLayout {
  std::endian byte_order = std::endian::little;
  WavCoding coding = WavCoding::integer;
  std::uint64_t channels = 0;
  std::uint64_t rate = 0;
  std::uint64_t block_bytes = 0;  ///< A frame, or a compressed run of them.
  std::uint64_t start = 0;        ///< Of the first block in the file.
  std::uint64_t blocks = 0;       ///< All of these are in the file.
};

/// Refuses a header that disagrees with itself or with the file's size.
[[nodiscard]] WavLayout read_wav_layout(const InputFile& file);

}  // namespace troika::io
