// WAV, through libsndfile. Integer samples are divided by a power of two, which is exact.
#include <fmt/format.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "io/formats.hpp"
#include "io/wav_layout.hpp"

namespace troika::io {
namespace {

/// libsndfile stops at integers of 32 bits.
HostArray read_wide_integers(const InputFile& file, const WavLayout& layout) {
  HostArray sound = file.allocate(Type::f64, {layout.blocks, layout.channels});
  const std::span<double> samples = sound.values<double>();
  const std::size_t width = layout.block_bytes / layout.channels;
  // The stored samples are no wider than doubles, so from the last to the first they can widen in place.
  file.read_at(layout.start, sound.bytes().first(samples.size() * width));
  for (std::size_t i = samples.size(); i-- > 0;) {
    std::uint64_t bits = 0;
    for (std::size_t byte = 0; byte < width; ++byte) {
      const std::size_t next = layout.byte_order == std::endian::big ? width - 1 - byte : byte;
      bits = bits >> 8 | std::to_integer<std::uint64_t>(sound.bytes()[i * width + next]) << 56;
    }
    // The largest would round up to 1.
    samples[i] = std::min(static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63, 1 - 0x1p-53);
  }
  return sound;
}

HostArray decode(const InputFile& file, const WavLayout& layout) {
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> decoder{
      sf_open_fd(::fileno(file.stream()), SFM_READ, &info, SF_FALSE), sf_close};
  if (!decoder) file.refuse(fmt::format("it is a damaged WAV: {}", sf_strerror(nullptr)));

  // No compressed encoding has more than 8 samples to a byte.
  const auto frames = static_cast<std::uint64_t>(info.frames);
  const bool agrees = layout.coding == WavCoding::compressed
                          ? frames / 8 <= (layout.blocks + 1) * layout.block_bytes
                          : frames == layout.blocks;
  if (!agrees) file.refuse("it is a damaged WAV: the sizes in its header disagree");

  const int subtype = info.format & SF_FORMAT_SUBMASK;
  const bool is_wide = subtype == SF_FORMAT_PCM_32 || subtype == SF_FORMAT_DOUBLE;
  HostArray sound = file.allocate(is_wide ? Type::f64 : Type::f32, {frames, info.channels});
  const sf_count_t got = is_wide ? sf_readf_double(decoder.get(), sound.values<double>().data(), info.frames)
                                 : sf_readf_float(decoder.get(), sound.values<float>().data(), info.frames);
  if (got != info.frames) file.refuse("the file is cut short");
  return sound;
}

}  // namespace

bool is_wav(const InputFile& file) {
  const std::string family = file.peek(0, 4);
  return (family == "RIFF" || family == "RIFX" || family == "RF64") && file.peek(8, 4) == "WAVE";
}

Sound read_wav(const InputFile& file) {
  const WavLayout layout = read_wav_layout(file);
  const bool is_wide = layout.coding == WavCoding::integer && layout.block_bytes > 4 * layout.channels;
  return {is_wide ? read_wide_integers(file, layout) : decode(file, layout),
          static_cast<double>(layout.rate)};
}

}  // namespace troika::io
