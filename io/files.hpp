// Reading and writing any supported file. Bad input is invalid_argument or unsupported, and a failure of the
// system to write is driver_failed. Every message names the file.
#pragma once

#include <string>

#include "io/host_array.hpp"

namespace troika::io {

enum class Format { npy, png, jpeg };

[[nodiscard]] constexpr bool is_image(Format format) noexcept { return format != Format::npy; }

struct Contents {
  HostArray array;
  Format format;
};

/// Reads a file. Its first bytes tell the format, whatever its name.
[[nodiscard]] Contents read_file(const std::string& path);

/// Reads a file as read_file does, but takes one in no other format for a text table of finite numbers. That
/// gives f64 of (rows, columns).
[[nodiscard]] HostArray read_matrix(const std::string& path);

/// The format that the extension of `path` names, in either case.
[[nodiscard]] Format output_format(const std::string& path);

/// Throws now what write_file would for an array of this type and shape, as far as can be foreseen.
void check_output(const std::string& path, Type type, const Shape& shape);

/// Writes an array in the format of its extension, converting nothing, through an AtomicFile.
void write_file(const std::string& path, const HostArray& array);

}  // namespace troika::io
