#pragma once

#include <memory>

#include "core/backend.hpp"

namespace troika::detail {

/// `queue` itself or, under TROIKA_TRACE, a queue that passes each command on between two timed events.
[[nodiscard]] std::unique_ptr<backend::Queue> trace_if_asked(std::unique_ptr<backend::Queue> queue,
                                                             const DeviceInfo& device);

}  // namespace troika::detail
