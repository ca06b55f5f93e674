#include "io/text.hpp"

#include <algorithm>
#include <cstring>

#include "io/number_text.hpp"

namespace troika::io {
namespace {

/// In place, so `to` is no longer than `from`.
void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::size_t next = text.find(from);
  if (next == std::string::npos) return;
  std::size_t size = next;
  while (next < text.size()) {
    const std::size_t begin = next + from.size();
    next = std::min(text.find(from, begin), text.size());
    size += to.copy(&text[size], to.size());
    std::memmove(&text[size], &text[begin], next - begin);
    size += next - begin;
  }
  text.resize(size);
}

/// UTF-16 after its byte order mark, as UTF-8. Surrogates stay apart: no number has one.
std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const int high = static_cast<unsigned char>(bytes[is_big_endian ? i : i + 1]);
    const int unit = high << 8 | static_cast<unsigned char>(bytes[is_big_endian ? i + 1 : i]);
    if (unit >= 0x800) text += static_cast<char>(0xE0 | unit >> 12);
    if (unit >= 0x80) text += static_cast<char>((unit < 0x800 ? 0xC0 : 0x80) | (unit >> 6 & 0x3F));
    text += static_cast<char>(unit < 0x80 ? unit : 0x80 | (unit & 0x3F));
  }
  return text;
}

void check_is_text(const InputFile& file, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) file.refuse_format("its contents are in no known format");
}

std::string_view without_comment(std::string_view line) {
  const std::size_t mark = std::min(line.find('#'), line.size());
  return is_spreadsheet_error(line.substr(mark)) ? line : line.substr(0, mark);
}

}  // namespace

std::string plain_text(InputFile& file) {
  // A large file of another kind is refused unread.
  const std::string head = file.peek(0, 4096);
  const bool is_utf16 = head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF");
  if (!is_utf16) check_is_text(file, head);

  std::string text = file.read_text(file.size());
  if (is_utf16) text = from_utf16(std::string_view{text}.substr(2), text[0] == '\xFE');
  check_is_text(file, text);
  for (const auto& [from, to] :
       {std::pair{"\uFEFF", ""}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"\u2212", "-"}}) {
    replace_all(text, from, to);
  }
  return text;
}

std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  const auto is_padding = [&](char letter) { return std::ranges::find(padding, letter) != padding.end(); };
  while (!text.empty() && is_padding(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_padding(text.back())) text.remove_suffix(1);
  return text;
}

std::string excerpt(std::string_view text) {
  std::size_t size = 40;
  text = trimmed(text);
  if (text.size() <= size) return std::string{text};
  while (size > 0 && (text[size] & 0xC0) == 0x80) --size;  // Not within a letter of UTF-8.
  return std::string{text.substr(0, size)} + "...";
}

std::optional<Line> Lines::next() {
  while (!rest_.empty()) {
    const std::string_view whole = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(whole.size() + 1, rest_.size()));
    ++number_;
    const std::string_view text = without_comment(whole);
    if (!trimmed(text, " \t,;\"").empty()) return Line{number_, text};
  }
  return {};
}

void split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  const char other = separator == ' ' ? '\t' : separator;
  bool is_quoted = false;
  for (std::size_t begin = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size()) {
      if (line[end] == '"') is_quoted = !is_quoted;
      if (is_quoted || (line[end] != separator && line[end] != other)) continue;
    }
    if (end > begin || separator != ' ') cells.push_back(trimmed(line.substr(begin, end - begin), " \t\""));
    begin = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

}  // namespace troika::io
