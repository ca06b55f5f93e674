#include "io/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "io/formats.hpp"

namespace troika::io {
namespace {

/// In lower case, with its dot; empty if there is none.
std::string extension_of(const std::string& path) {
  const std::size_t dot = path.find_last_of("./");
  std::string extension = dot != std::string::npos && path[dot] == '.' ? path.substr(dot) : "";
  for (char& letter : extension) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return extension;
}

/// What a file that we cannot read seems to be, going by its name.
std::string_view guess_at(const std::string& path) {
  const std::string extension = extension_of(path);
  const auto is_one_of = [&](auto... extensions) { return ((extension == extensions) || ...); };
  if (is_one_of(".csv", ".tsv", ".txt", ".dat")) return "text tables are read only as a filter's weights";
  if (is_one_of(".wav")) return "WAV is not supported";
  if (is_one_of(".pnm", ".pbm", ".pgm", ".ppm")) return "PNM is not supported";
  if (is_one_of(".mtx")) return "Matrix Market is not supported";
  if (is_one_of(".npz")) return "it is an archive of arrays";
  return "its contents are in no known format";
}

[[noreturn]] void cannot_hold(const std::string& path, std::string_view cause) {
  throw Error{ErrorCode::invalid_argument, fmt::format("cannot write '{}': {}", path, cause)};
}

void check_image(const std::string& path, Format format, Type type, const Shape& shape) {
  if (type != Type::u8 && type != Type::u16) {
    cannot_hold(path, fmt::format("an image holds u8 or u16, not {}; write .npy instead", name_of(type)));
  }
  if (shape.rank() < 2 || shape.rank() > 3 || shape.size() == 0 || channels_of(shape) > 4) {
    cannot_hold(
        path, fmt::format("an image has rows, columns and 1 to 4 channels, not shape {}; write .npy instead",
                          to_string(shape)));
  }
  const std::int64_t max_side = format == Format::jpeg ? 65500 : INT32_MAX;
  if (std::max(shape[0], shape[1]) > max_side) {
    cannot_hold(path,
                fmt::format("this format holds at most {} pixels a side; write .npy instead", max_side));
  }
  if (format != Format::jpeg) return;
  if (type == Type::u16) cannot_hold(path, "JPEG holds 8 bits, not 16; write .png instead");
  if (has_alpha(shape)) cannot_hold(path, "JPEG holds no alpha channel; write .png instead");
}

/// Nothing if the file starts with no known signature.
std::optional<Contents> read_by_signature(InputFile& file) {
  const std::string head = file.head(npy_signature.size());
  if (head.starts_with(npy_signature)) return Contents{read_npy(file), Format::npy};
  if (head.starts_with(png_signature)) return Contents{read_png(file), Format::png};
  if (head.starts_with(jpeg_signature)) return Contents{read_jpeg(file), Format::jpeg};
  if (head.empty()) file.refuse("the file is empty");
  return {};
}

}  // namespace

Contents read_file(const std::string& path) {
  InputFile file{path};
  if (std::optional<Contents> contents = read_by_signature(file)) return std::move(*contents);
  file.refuse(fmt::format("{}; give a .npy, PNG or JPEG file", guess_at(path)), ErrorCode::unsupported);
}

HostArray read_matrix(const std::string& path) {
  InputFile file{path};
  if (std::optional<Contents> contents = read_by_signature(file)) return std::move(contents->array);
  return read_table(file);
}

Format output_format(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".npy") return Format::npy;
  if (extension == ".png") return Format::png;
  if (extension == ".jpg" || extension == ".jpeg") return Format::jpeg;
  cannot_hold(path, "the name must end in .npy, .png, .jpg or .jpeg");
}

void check_output(const std::string& path, Type type, const Shape& shape) {
  if (const Format format = output_format(path); is_image(format)) check_image(path, format, type, shape);
  check_writable(path);
}

void write_file(const std::string& path, const HostArray& array) {
  check_output(path, array.type(), array.shape());
  AtomicFile file{path};
  switch (output_format(path)) {
    case Format::npy: write_npy(file, array); break;
    case Format::png: write_png(file, array); break;
    case Format::jpeg: write_jpeg(file, array); break;
  }
  file.commit();
}

}  // namespace troika::io
