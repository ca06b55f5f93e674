#pragma once

#include <functional>

#include "troika/event.hpp"

namespace troika::detail {

/// Event::on_done. One thread polls the events and runs the callbacks. The drivers' own callbacks would not
/// do: they may not call the driver, so they could not drop a handle, and CUDA skips them after a fault.
void notify_when_done(const Event& event, std::function<void(const Error*)> callback);

}  // namespace troika::detail
