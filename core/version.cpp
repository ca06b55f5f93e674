#include "troika/version.hpp"

namespace troika {

std::string_view version() noexcept { return TROIKA_VERSION; }

}  // namespace troika
