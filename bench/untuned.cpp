// Linked into the benchmarks and the tests, whose results must not depend on the tuning file of whoever runs
// them. The programs that they start inherit the setting.
#include <cstdlib>

namespace {

[[gnu::constructor]] void turn_tuning_off() { setenv("TROIKA_TUNING_FILE", "off", 1); }

}  // namespace
