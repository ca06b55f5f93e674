#include "core/tuning_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>

#include "core/fail.hpp"

namespace troika::detail::tuning {
namespace {

constexpr std::string_view signature = "troika-tuning";
constexpr int format_version = 1;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr std::array<std::string_view, 9> field_names{"backend", "device",  "kind",    "units", "operation",
                                                      "class",   "variant", "seconds", "driver"};
/// All but the driver, which may be empty, and would then lose its tab to an editor.
constexpr std::size_t needed_fields = field_names.size() - 1;

std::string_view trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

/// A double quote is no part of a field, so that the quoting of a spreadsheet cannot pass for another name.
bool is_forbidden(unsigned char byte) { return byte < ' ' || byte == 0x7F || byte == '"'; }

/// Text that is copied from a web page has no-break spaces, which nobody could tell from the plain ones.
std::string with_plain_spaces(std::string text) {
  constexpr std::string_view no_break_space = "\xC2\xA0";
  for (std::size_t at = 0; (at = text.find(no_break_space, at)) != std::string::npos;)
    text.replace(at, no_break_space.size(), 1, ' ');
  return text;
}

/// What a driver reports, made fit for a field.
std::string as_field(std::string text) {
  std::ranges::replace_if(text, is_forbidden, ' ');
  return std::string{trimmed(with_plain_spaces(std::move(text)))};
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

/// All of `text`, if it is a finite number from 0 up.
template <typename T>
std::optional<T> number_in(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value) || value < 0)
    return {};
  return value;
}

void check_version(std::string_view line) {
  const std::optional<int> version =
      line.starts_with(signature) ? number_in<int>(trimmed(line.substr(signature.size()))) : std::nullopt;
  if (version.value_or(0) == 0) refuse("it should be '{} {}', in UTF-8", signature, format_version);
  if (*version > format_version) {
    fail(ErrorCode::unsupported, "the format is version {}, but this release reads up to version {}",
         *version, format_version);
  }
}

Record parse_record(std::string_view line) {
  std::vector<std::string_view> fields = split(line, '\t');
  if (fields.size() < needed_fields) {
    refuse("it has {} field(s), but an entry has at least {}, with tabs between them", fields.size(),
           needed_fields);
  }
  fields.resize(field_names.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = trimmed(fields[i]);
    if (fields[i].empty() && i < needed_fields) refuse("the {} field is empty", field_names[i]);
    if (std::ranges::any_of(fields[i], is_forbidden))
      refuse("the {} field has a double quote or a control character", field_names[i]);
  }
  const std::optional<int> units = number_in<int>(fields[3]);
  if (!units) refuse("the units are '{}', which is not a whole number", fields[3]);
  const std::optional<double> seconds = number_in<double>(fields[7]);
  if (!seconds) refuse("the seconds are '{}', which is not a number such as 0.0015", fields[7]);
  const auto text = [&](std::size_t index) { return std::string{fields[index]}; };
  return {{text(0), text(1), text(2), *units}, {text(4), text(5), text(6), *seconds, text(8)}};
}

void check_name(std::string_view what, const std::string& name) {
  if (name.empty() || name != as_field(name)) {
    refuse(
        "store_tuning: the {} is '{}', but must not be empty, have a double quote or a control character, or "
        "begin or end with a space",
        what, name);
  }
}

}  // namespace

Identity identity_of(const DeviceInfo& device) {
  const std::string name = as_field(device.name);
  return {std::string{name_of(device.backend)}, name.empty() ? "unnamed" : name,
          std::string{name_of(device.kind)}, std::max(device.units, 0)};
}

Line line_for(const DeviceInfo& device, const TuningEntry& entry) {
  check_name("operation", entry.operation);
  check_name("problem_class", entry.problem_class);
  check_name("variant", entry.variant);
  if (!std::isfinite(entry.seconds) || entry.seconds < 0)
    refuse("store_tuning: seconds is {}, but must be finite and not negative", entry.seconds);
  const Identity identity = identity_of(device);
  const std::string text =
      fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}\t{:.6g}\t{}", identity.backend, identity.name, identity.kind,
                  identity.units, entry.operation, entry.problem_class, entry.variant, entry.seconds,
                  as_field(entry.driver.empty() ? device.driver : entry.driver));
  return {text, parse_record(text)};
}

std::vector<Line> parse(std::string_view text, std::string_view path) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<Line> lines;
  bool has_version = false;
  try {
    for (std::string_view line : split(text, '\n')) {
      if (line.ends_with('\r')) line.remove_suffix(1);
      lines.push_back({std::string{line}});
      if (line.find('\r') != std::string_view::npos)
        refuse("it has a carriage return; end lines with LF or CRLF");
      const std::string plain = with_plain_spaces(std::string{line});
      const std::string_view content = trimmed(plain);
      if (content.empty() || content.starts_with('#')) continue;
      // The version comes again where two files were joined.
      if (!has_version || content.starts_with(signature)) {
        check_version(content);
        has_version = true;
      } else {
        lines.back().record = parse_record(plain);
      }
    }
  } catch (const Error& error) {
    fail(error.code(),
         "cannot use the tuning file '{}': line {}: {}; {}, or name another file in TROIKA_TUNING_FILE", path,
         lines.size(), error.what(),
         error.code() == ErrorCode::unsupported ? "use a newer release" : "mend the line, delete the file");
  }
  if (!has_version) {
    lines.push_back({fmt::format("{} {}", signature, format_version)});
    Line& heading = lines.emplace_back(Line{"# "});
    for (const std::string_view name : field_names) (heading.text += name) += '\t';
    heading.text.pop_back();
  }
  return lines;
}

std::string to_text(const std::vector<Line>& lines) {
  std::string text;
  for (const Line& line : lines) (text += line.text) += '\n';
  return text;
}

std::vector<TuningEntry> entries_of(const std::vector<Line>& lines, const Identity& device) {
  std::vector<TuningEntry> entries;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> places;
  for (const Line& line : lines) {
    if (!line.record || line.record->device != device) continue;
    const TuningEntry& entry = line.record->entry;
    const auto [place, is_new] = places.try_emplace({entry.operation, entry.problem_class}, entries.size());
    (is_new ? entries.emplace_back() : entries[place->second]) = entry;
  }
  return entries;
}

}  // namespace troika::detail::tuning
