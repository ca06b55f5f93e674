// Reading and writing any supported file. Bad input is invalid_argument or unsupported, and a failure of the
// system to write is driver_failed. Every message names the file.
#pragma once

#include <string>
#include <vector>

#include "io/host_array.hpp"

namespace troika::io {

enum class Format { npy, text, png, jpeg, pnm, wav, matrix_market };

[[nodiscard]] constexpr bool is_table(Format format) noexcept {
  return format == Format::text || format == Format::matrix_market;
}

[[nodiscard]] constexpr bool is_image(Format format) noexcept {
  return format == Format::png || format == Format::jpeg || format == Format::pnm;
}

struct Contents {
  HostArray array;
  Format format;
  double sample_rate = 0;            ///< Of a WAV, in Hz.
  std::vector<std::string> notes{};  ///< For the user: what was skipped, or could have been meant otherwise.
};

/// Reads a file. Its first bytes tell the format, and one in no other is a text table of (rows, columns).
[[nodiscard]] Contents read_file(const std::string& path);

/// The format that the extension of `path` names, in either case.
[[nodiscard]] Format output_format(const std::string& path);

/// Throws now what write_file would for an array of this type and shape, as far as can be foreseen.
void check_output(const std::string& path, Type type, const Shape& shape);

/// Writes an array in the format of its extension, converting nothing, through an AtomicFile.
void write_file(const std::string& path, const HostArray& array);

}  // namespace troika::io
