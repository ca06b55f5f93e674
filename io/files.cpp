#include "io/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "io/formats.hpp"
#include "io/matrix_market.hpp"
#include "io/number_text.hpp"
#include "io/text.hpp"

namespace troika::io {
namespace {

struct Extension {
  std::string_view text;
  Format format;
  char separator = ' ';
};

constexpr auto extensions = std::to_array<Extension>({{".npy", Format::npy},
                                                      {".csv", Format::text, ','},
                                                      {".tsv", Format::text, '\t'},
                                                      {".txt", Format::text},
                                                      {".mtx", Format::matrix_market},
                                                      {".png", Format::png},
                                                      {".jpg", Format::jpeg},
                                                      {".jpeg", Format::jpeg},
                                                      {".pgm", Format::pnm},
                                                      {".ppm", Format::pnm},
                                                      {".pnm", Format::pnm},
                                                      {".wav", Format::wav}});

/// Null if it is none of ours.
const Extension* extension_of(const std::string& path) {
  const std::string name = lower_case(path);
  const auto* found =
      std::ranges::find_if(extensions, [&](const Extension& known) { return name.ends_with(known.text); });
  return found != extensions.end() ? found : nullptr;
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
  if (format == Format::jpeg && type == Type::u16) {
    cannot_hold(path, "JPEG holds 8 bits, not 16; write .png instead");
  }
  if (format != Format::png && has_alpha(shape)) {
    cannot_hold(path, "this format holds no alpha channel; write .png instead");
  }
  const std::string_view extension = extension_of(path)->text;
  if (extension == (channels_of(shape) == 1 ? ".ppm" : ".pgm")) {
    cannot_hold(path, "a .pgm file is grey and a .ppm file is in colour; write .pnm, which may be either");
  }
}

Contents read_contents(InputFile& file, const Extension* extension) {
  const std::string head = file.peek(0, 16);
  if (head.empty()) file.refuse("the file is empty");
  if (head.starts_with(npy_signature)) return {read_npy(file), Format::npy};
  if (head.starts_with(png_signature)) return {read_png(file), Format::png};
  if (head.starts_with(jpeg_signature)) return {read_jpeg(file), Format::jpeg};
  if (is_wav(file)) {
    Sound sound = read_wav(file);
    return {std::move(sound.samples), Format::wav, sound.rate};
  }
  if (head.starts_with("PK\3\4")) file.refuse_format("it is an archive, as .npz files and workbooks are");
  if (is_matrix_market(file) || (extension != nullptr && extension->format == Format::matrix_market)) {
    return {read_matrix_market(file), Format::matrix_market};
  }
  // A table may have a column named P1, and an error page may have been saved under the name of an image.
  const bool is_named_text = extension != nullptr && extension->format == Format::text;
  if (!is_named_text && is_pnm(file)) return {read_pnm(file), Format::pnm};
  if (!is_named_text && extension != nullptr) file.refuse_format("its contents are in no known format");
  return {read_table(file), Format::text};
}

}  // namespace

Contents read_file(const std::string& path) {
  InputFile file{path};
  Contents contents = read_contents(file, extension_of(path));
  contents.notes = file.notes();
  return contents;
}

Format output_format(const std::string& path) {
  const Extension* extension = extension_of(path);
  if (extension == nullptr || extension->format == Format::wav) {
    cannot_hold(path,
                "the name must end in .npy, .csv, .tsv, .txt, .mtx, .png, .jpg, .jpeg, .pgm, .ppm or .pnm");
  }
  return extension->format;
}

void check_output(const std::string& path, Type type, const Shape& shape) {
  const Format format = output_format(path);
  if (is_image(format)) check_image(path, format, type, shape);
  if (is_table(format) && shape.rank() > 2) {
    cannot_hold(path, fmt::format("a table has rows and columns, not shape {}; write .npy instead",
                                  to_string(shape)));
  }
  check_writable(path);
}

void write_file(const std::string& path, const HostArray& array) {
  check_output(path, array.type(), array.shape());
  const Extension& extension = *extension_of(path);
  AtomicFile file{path};
  switch (extension.format) {
    case Format::png: write_png(file, array); break;
    case Format::jpeg: write_jpeg(file, array); break;
    case Format::pnm: write_pnm(file, array); break;
    case Format::matrix_market: write_matrix_market(file, array); break;
    case Format::text:
      format_table(array, extension.separator, [&](std::string_view text) { file.write(text); });
      break;
    default: write_npy(file, array);
  }
  file.commit();
}

}  // namespace troika::io
