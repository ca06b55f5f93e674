// What model.cpp shares with the functions that stand beside an operation, a kernel or a profile.
#pragma once

#include <vector>

#include "troika/occupancy.hpp"
#include "troika/profile.hpp"
#include "troika/troika.h"
#include "troika/work.hpp"

namespace troika::c {

void describe(const Occupancy& held, troika_occupancy* result);
void describe(const Work& stated, troika_work* work);

[[nodiscard]] std::vector<DeviceProfile> profiles_at(const troika_profile* const* profiles,
                                                     std::size_t count);

}  // namespace troika::c
