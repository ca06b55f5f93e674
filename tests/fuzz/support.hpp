// A target defines fuzz(), which may throw an Error but nothing else.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "io/formats.hpp"

namespace troika::test {

void fuzz(std::string_view bytes);

inline void require(bool condition) {
  if (!condition) std::abort();
}

/// The path of a file with these bytes. It is in memory, and the next call replaces it.
std::string file_of(std::string_view bytes);

}  // namespace troika::test
