#include "io/matrix_market.hpp"

#include "tests/fuzz/support.hpp"

namespace troika::test {

/// Whatever is read lies within its shape.
void fuzz(std::string_view bytes) {
  io::InputFile file{file_of(bytes)};
  const io::Entries entries = io::read_entries(file);
  require(entries.imaginary_parts.size() == (entries.is_complex ? entries.values.size() : 0));
  for (std::size_t i = 0; i < entries.values.size(); ++i) {
    require(entries.rows[i] >= 0 && entries.rows[i] < entries.shape[0]);
    require(entries.columns[i] >= 0 && entries.columns[i] < entries.shape[1]);
  }
}

}  // namespace troika::test
