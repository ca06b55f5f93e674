#include "tests/fuzz/support.hpp"

void troika::test::fuzz(std::string_view bytes) {
  io::InputFile file{file_of(bytes)};
  require(io::read_npy(file).bytes().size() < bytes.size());
}
