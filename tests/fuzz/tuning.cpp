#include "core/tuning_format.hpp"
#include "tests/fuzz/support.hpp"

/// Whatever is read can be written, and reads back the same.
void troika::test::fuzz(std::string_view bytes) {
  namespace tuning = detail::tuning;
  const std::vector<tuning::Line> lines = tuning::parse(bytes, "input");
  for (const tuning::Line& line : lines) {
    if (line.record) require(!tuning::entries_of(lines, line.record->device).empty());
  }
  const std::string text = tuning::to_text(lines);
  [&]() noexcept { require(tuning::to_text(tuning::parse(text, "output")) == text); }();
}
