#include "tests/fuzz/support.hpp"

void troika::test::fuzz(std::string_view bytes) {
  const io::InputFile file{file_of(bytes)};
  if (io::is_wav(file)) require(io::read_wav(file).samples.shape().size() < 8 * std::ssize(bytes));
}
