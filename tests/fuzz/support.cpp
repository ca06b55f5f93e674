#include "tests/fuzz/support.hpp"

#include <sys/mman.h>
#include <unistd.h>

namespace troika::test {

std::string file_of(std::string_view bytes) {
  static const int descriptor = ::memfd_create("input", 0);
  require(::ftruncate(descriptor, 0) == 0);
  require(::pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes));
  return "/proc/self/fd/" + std::to_string(descriptor);
}

}  // namespace troika::test

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    troika::test::fuzz({data, size});
  } catch (const troika::Error& error) {
    troika::test::require(*error.what() != '\0');
  }
  return 0;
}
