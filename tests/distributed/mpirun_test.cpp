// Jobs of one to four ranks on this machine.
#include <gmock/gmock.h>

#include <regex>

#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"
#include "troika/compare_report.hpp"

namespace troika::test {
namespace {

using testing::HasSubstr;

/// `name` may set $TROIKA_NODE_NAME from $rank. A job that hangs ends with status 124.
std::string mpirun(int ranks, const std::string& name = "") {
  return "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 timeout 300 mpirun --oversubscribe "
         "--bind-to none --mca mpi_yield_when_idle 1 -np " +
         std::to_string(ranks) + " sh -c " +
         shell_word("rank=$OMPI_COMM_WORLD_RANK; TROIKA_NODE_NAME=" + name + R"( exec "$0" "$@")");
}

class Mpirun : public DeviceTest {};
TROIKA_ON_EVERY_DEVICE(Mpirun);

TEST_P(Mpirun, OneToFourRanksGiveTheRightAnswers) {
  for (int ranks = 1; ranks <= 4; ++ranks) {
    const Outcome outcome =
        run_program("troika-rank-tests", Folder{}, GetParam() + " --gtest_brief=1", mpirun(ranks));
    EXPECT_EQ(outcome.status, 0) << ranks << " rank(s)\n" << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("9 tests from"));
  }
}

TEST(Job, EndsWithTheMessageOfARankThatFails) {
  const Outcome outcome =
      run_program("troika-rank-tests", Folder{},
                  "cpu --gtest_also_run_disabled_tests --gtest_filter=*LastRankFails", mpirun(4));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("troika: rank 3: mpi::matmul: c has shape (3, 2)"));
}

TEST(Job, EndsWithoutItsDevice) {
  const Outcome outcome = run_program("troika-example-cluster", Folder{}, "abacus", mpirun(2));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("abacus"));
}

TEST(Job, NeedsLessMemoryARankAsRanksAreAdded) {
  const auto kibibytes = [](int ranks) {
    const Outcome outcome = run_program("troika-example-cluster", Folder{}, "cpu 1024", mpirun(ranks));
    std::smatch found;
    EXPECT_TRUE(std::regex_search(outcome.out, found, std::regex{R"((\d+) KiB a rank: right)"}))
        << outcome.out << outcome.err;
    return found.empty() ? 0 : std::stod(found[1]);
  };
  const double one = kibibytes(1);
  EXPECT_LT(kibibytes(2), 0.7 * one);
  EXPECT_LT(kibibytes(4), 0.45 * one);
}

TEST(Job, ComparesEachNodeOnceInOneReport) {
  const Folder folder;
  const Outcome outcome =
      run_troika(folder, "compare matmul/f32-64 -b cpu --no-probe --seconds 0.02 --json all.json",
                 mpirun(3, "node$((rank / 2))"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const compare::Report report = compare::from_json(folder.get("all.json"));
  ASSERT_EQ(report.devices.size(), 2);
  EXPECT_THAT(report.devices[0].info.id, HasSubstr("node0"));
  EXPECT_THAT(report.devices[1].info.id, HasSubstr("node1"));
  EXPECT_EQ(report.comparisons.at(0).results.size(), 2);
}

TEST(Job, OfComparisonsEndsIfANodeFails) {
  const Outcome outcome = run_troika(Folder{}, "compare matmul/f32-64 -b abacus", mpirun(2, "lone"));
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("rank 0 on lone: "));
}

}  // namespace
}  // namespace troika::test
