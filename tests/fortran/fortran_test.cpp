#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

class Fortran : public DeviceTest {};
TROIKA_ON_EVERY_DEVICE(Fortran);

TEST_P(Fortran, ModuleTakesSections) {
  EXPECT_TRUE(prints(run_program("troika-fortran-tests", Folder{}, GetParam()), "right\n"));
}

TEST_P(Fortran, ExampleSpreadsHeat) {
  EXPECT_TRUE(prints(run_program("troika-example-fortran", Folder{}, GetParam()),
                     "The plate still holds 6000.0: right\n"));
}

TEST(FortranCheck, StopsWithTheMessage) {
  const Outcome outcome = run_program("troika-example-fortran", Folder{}, "abacus");
  EXPECT_NE(outcome.status, 0);
  EXPECT_NE(outcome.err.find("abacus"), std::string::npos) << outcome.err;
}

}  // namespace
}  // namespace troika::test
