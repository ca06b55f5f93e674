#pragma once

#include <string_view>

#include "troika/export.hpp"

namespace troika {

/// The version of the library in use, as MAJOR.MINOR.PATCH.
[[nodiscard]] TROIKA_API std::string_view version() noexcept;

}  // namespace troika
