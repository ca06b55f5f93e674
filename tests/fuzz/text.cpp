#include "io/number_text.hpp"
#include "tests/fuzz/support.hpp"

namespace troika::test {
namespace {

std::string rewritten(std::string_view bytes) {
  io::InputFile file{file_of(bytes)};
  std::string text;
  io::format_table(io::read_table(file), ';', [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace

/// Whatever is read can be written, and reads back the same.
void fuzz(std::string_view bytes) {
  const std::string text = rewritten(bytes);
  [&]() noexcept { require(!text.empty() && rewritten(text) == text); }();
}

}  // namespace troika::test
