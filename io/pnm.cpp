// PNM: a magic word from P1 to P6, the width, the height, the value of white, and the samples. P1 and P4 are
// bitmaps, P2 and P5 grey, P3 and P6 RGB. The first three are plain text, and the others raw bytes.
#include <fmt/format.h>

#include <cstdio>
#include <string>

#include "io/formats.hpp"

namespace troika::io {
namespace {

bool is_space(int letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool is_digit(int letter) { return letter >= '0' && letter <= '9'; }

class Scanner {
 public:
  explicit Scanner(const InputFile& file) : file_{file} {}

  /// EOF at the end.
  int next() { return ::getc_unlocked(file_.stream()); }

  /// The same, but a comment counts as the line end that closes it.
  int next_outside_comment() {
    int letter = next();
    if (letter != '#') return letter;
    while (letter != '\n' && letter != '\r' && letter != EOF) letter = next();
    return letter;
  }

  int next_visible() {
    int letter = next_outside_comment();
    while (is_space(letter)) letter = next_outside_comment();
    return letter;
  }

  /// Also takes the space after it.
  std::uint32_t number(std::string_view what) {
    std::uint64_t value = 0;
    after_ = next_visible();
    if (after_ == EOF) file_.fail("the file is cut short");
    for (; is_digit(after_) && value <= INT32_MAX; after_ = next_outside_comment()) {
      value = value * 10 + (after_ - '0');
    }
    if (value > INT32_MAX || (!is_space(after_) && after_ != EOF)) {
      damaged(fmt::format("{} is not a whole number below 2^31", what));
    }
    return static_cast<std::uint32_t>(value);
  }

  std::uint32_t byte() {
    const int letter = next();
    if (letter == EOF) file_.fail("the file is cut short");
    return letter;
  }

  /// Plain bits need no spaces between them.
  std::uint32_t plain_bit() {
    const int letter = next_visible();
    if (letter != '0' && letter != '1') file_.fail("it is a damaged PNM: a pixel is neither 0 nor 1");
    return letter - '0';
  }

  /// One space ends the header, but a program on Windows may have written CRLF.
  void skip_to_raw_samples(std::uint64_t bytes) {
    const std::uint64_t left = file_.remaining();
    if (after_ == '\r' && left > bytes && file_.peek(file_.size() - left, 1) == "\n") next();
  }

  [[noreturn]] void damaged(std::string_view cause) const {
    file_.refuse(fmt::format("it is a damaged PNM: {}", cause));
  }

 private:
  const InputFile& file_;
  int after_ = EOF;  ///< What ended the last number.
};

struct Header {
  bool is_plain = false;
  bool is_bitmap = false;
  int channels = 1;
  std::uint32_t columns = 0;
  std::uint32_t rows = 0;
  std::uint32_t white = 1;

  [[nodiscard]] std::uint64_t row_samples() const { return std::uint64_t{columns} * channels; }
  [[nodiscard]] bool is_deep() const { return white > UINT8_MAX; }
  /// Exact for raw samples, and the least for plain ones.
  [[nodiscard]] std::uint64_t row_bytes() const {
    if (is_plain) return row_samples();
    return is_bitmap ? (row_samples() + 7) / 8 : row_samples() * (is_deep() ? 2 : 1);
  }
};

Header read_header(Scanner& scanner) {
  scanner.next();
  const int kind = scanner.next() - '0';
  Header header{.is_plain = kind <= 3, .is_bitmap = kind % 3 == 1, .channels = kind % 3 == 0 ? 3 : 1};
  header.columns = scanner.number("its width");
  header.rows = scanner.number("its height");
  if (!header.is_bitmap) header.white = scanner.number("its maximum value");
  if (header.columns == 0 || header.rows == 0) scanner.damaged("its width or height is 0");
  if (header.white == 0 || header.white > UINT16_MAX) scanner.damaged("its maximum value is not 1 to 65535");
  return header;
}

/// Stretches them so that white is the largest Level.
template <typename Level>
void read_samples(Scanner& scanner, const Header& header, std::span<Level> levels) {
  constexpr std::uint32_t full = Level(-1);
  std::uint32_t bits = 0;
  const auto next_sample = [&](std::size_t column) {
    if (header.is_plain) return header.is_bitmap ? 1 - scanner.plain_bit() : scanner.number("a sample");
    if (header.is_bitmap) {
      bits = column % 8 == 0 ? ~scanner.byte() : bits << 1;
      return bits >> 7 & 1;
    }
    const std::uint32_t first = scanner.byte();
    return header.is_deep() ? first << 8 | scanner.byte() : first;
  };
  for (std::size_t row = 0; row < levels.size(); row += header.row_samples()) {
    for (std::size_t column = 0; column < header.row_samples(); ++column) {
      std::uint32_t sample = next_sample(column);
      if (sample > header.white) {
        scanner.damaged(fmt::format("a sample is {}, but its maximum value is {}", sample, header.white));
      }
      if (header.white != full) sample = (sample * full + header.white / 2) / header.white;
      levels[row + column] = static_cast<Level>(sample);
    }
  }
}

}  // namespace

bool is_pnm(const InputFile& file) {
  const std::string head = file.peek(0, 3);
  return head.size() == 3 && head[0] == 'P' && head[1] >= '1' && head[1] <= '6' &&
         (is_space(head[2]) || head[2] == '#');
}

HostArray read_pnm(InputFile& file) {
  Scanner scanner{file};
  const Header header = read_header(scanner);
  if (header.row_bytes() > file.remaining() / header.rows) {
    file.refuse(fmt::format("the file is cut short: {} bytes cannot hold a PNM of {}x{} pixels", file.size(),
                            header.columns, header.rows));
  }
  if (!header.is_plain) scanner.skip_to_raw_samples(header.row_bytes() * header.rows);
  HostArray image = file.allocate(header.is_deep() ? Type::u16 : Type::u8,
                                  image_shape(header.rows, header.columns, header.channels));
  if (header.is_deep()) {
    read_samples(scanner, header, image.values<std::uint16_t>());
  } else if (!header.is_plain && header.white == UINT8_MAX) {
    file.read(image.bytes());
  } else {
    read_samples(scanner, header, image.values<std::uint8_t>());
  }
  if (scanner.next_visible() != EOF) {
    file.refuse(fmt::format("more follows its {}x{} pixels, so it is damaged or holds several images",
                            header.columns, header.rows));
  }
  return image;
}

void write_pnm(AtomicFile& file, const HostArray& image) {
  const Shape& shape = image.shape();
  file.write(fmt::format("P{}\n{} {}\n{}\n", channels_of(shape) == 1 ? 5 : 6, shape[1], shape[0],
                         image.type() == Type::u16 ? UINT16_MAX : UINT8_MAX));
  if (image.type() == Type::u8) return file.write(image.bytes());
  std::string row;
  for (const std::uint16_t level : image.values<std::uint16_t>()) {
    row += {static_cast<char>(level >> 8), static_cast<char>(level)};
    if (row.size() * shape[0] < image.bytes().size()) continue;
    file.write(row);
    row.clear();
  }
}

}  // namespace troika::io
