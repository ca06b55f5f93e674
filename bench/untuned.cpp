// Linked into the benchmarks and the tests, whose results must not depend on the tuning file and the profiles
// of whoever runs them. The programs that they start inherit the setting.
#include <cstdlib>

namespace {

[[gnu::constructor]] void turn_settings_off() {
  setenv("TROIKA_TUNING_FILE", "off", 1);
  setenv("TROIKA_PROFILE_FILE", "off", 1);
}

}  // namespace
