// Each format's reader and writer. io/files.hpp chooses among them, and checks that an array fits first.
#pragma once

#include <string_view>

#include "io/atomic_file.hpp"
#include "io/host_array.hpp"
#include "io/input_file.hpp"

namespace troika::io {

inline constexpr std::string_view npy_signature = "\x93NUMPY";
inline constexpr std::string_view png_signature = "\x89PNG";
inline constexpr std::string_view jpeg_signature = "\xFF\xD8\xFF";

[[nodiscard]] bool is_pnm(const InputFile& file);
[[nodiscard]] bool is_wav(const InputFile& file);

struct Sound {
  HostArray samples;  ///< (frames, channels): f32 for samples of up to 24 bits or of f32, else f64.
  double rate;
};

[[nodiscard]] HostArray read_npy(InputFile& file);
[[nodiscard]] HostArray read_png(InputFile& file);
[[nodiscard]] HostArray read_jpeg(InputFile& file);
[[nodiscard]] HostArray read_pnm(InputFile& file);
[[nodiscard]] Sound read_wav(const InputFile& file);
/// Text of numbers, a row to a line, as f64 or c64 of (rows, columns).
[[nodiscard]] HostArray read_table(InputFile& file);

void write_npy(AtomicFile& file, const HostArray& array);
void write_png(AtomicFile& file, const HostArray& image);
void write_jpeg(AtomicFile& file, const HostArray& image);
void write_pnm(AtomicFile& file, const HostArray& image);

}  // namespace troika::io
