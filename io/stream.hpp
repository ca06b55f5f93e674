#pragma once

#include <cstdio>
#include <memory>

namespace troika::io {

struct CloseStream {
  void operator()(std::FILE* stream) const noexcept { std::fclose(stream); }
};

/// An open C stream, which is what libpng and libjpeg read and write.
using Stream = std::unique_ptr<std::FILE, CloseStream>;

}  // namespace troika::io
