// Makes one call of a GPU driver fail, and counts the objects that the driver holds for Troika.
// It changes the process for good, so use it in a Child.
#pragma once

#include <string_view>

#include "troika/device.hpp"

namespace troika::test {

/// Call it while no device is open.
void intercept_driver(Backend backend);

/// The call after `calls` more will fail.
void fail_after(int calls);
/// Lets all calls succeed again. Returns the name of the function that failed, if one did.
std::string_view stop_failing();

/// Made or retained since intercept_driver, less those released.
int live_driver_objects();

}  // namespace troika::test
