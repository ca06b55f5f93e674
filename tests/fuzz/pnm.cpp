#include "tests/fuzz/support.hpp"

void troika::test::fuzz(std::string_view bytes) {
  io::InputFile file{file_of(bytes)};
  if (io::is_pnm(file)) require(io::read_pnm(file).bytes().size() < 8 * bytes.size());
}
