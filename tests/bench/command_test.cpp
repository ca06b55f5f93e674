#include <gmock/gmock.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/bench/made_up.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

using compare::Report;
using compare::Status;
using testing::HasSubstr;

class CompareCommand : public testing::Test {
 protected:
  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_troika(folder, "compare " + arguments);
  }

  /// The cases of a brief run on the CPU, which must pass.
  [[nodiscard]] std::string cases_of(const std::string& arguments) const {
    const Outcome outcome = run(arguments + " -b cpu --seconds 0.001 --no-probe --json run.json");
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_EQ(outcome.err, "");  // No progress bar, since this is no terminal.
    std::string names;
    for (const compare::Comparison& one : report("run.json").comparisons) names += one.name + "; ";
    return names;
  }

  [[nodiscard]] Report report(const std::string& name) const { return compare::from_json(folder.get(name)); }

  /// Sends the signal to a long run on a terminal, once its bar shows the third case. Returns how it ended.
  [[nodiscard]] int status_after(int signal) const {
    const std::string command = std::filesystem::read_symlink("/proc/self/exe").replace_filename("troika");
    const std::string json = folder.path("run.json");
    const std::string place = folder.path("");
    int terminal = -1;
    const pid_t child = forkpty(&terminal, nullptr, nullptr, nullptr);
    if (child == 0) {
      std::signal(SIGINT, SIG_DFL);
      if (chdir(place.c_str()) != 0) _exit(98);  // For any core dump.
      execl(command.c_str(), "troika", "compare", "matmul", "--size", "8,9,4096,4097,4098,4099", "-b", "cpu",
            "--no-probe", "--json", json.c_str(), nullptr);
      _exit(99);
    }
    std::string shown;
    bool is_sent = false;
    for (char letter = 0; read(terminal, &letter, 1) == 1;) {
      shown += letter;
      if (is_sent || !shown.ends_with("[########------------] 3/7 matmul f32-4096 on cpu:0")) continue;
      is_sent = kill(child, signal) == 0;
    }
    close(terminal);
    EXPECT_THAT(shown, HasSubstr("\nmatmul f32-9\r\n  cpu:0"));
    EXPECT_THAT(shown, HasSubstr("was interrupted"));
    int status = 0;
    waitpid(child, &status, 0);
    return status;
  }

  Folder folder;
};

TEST_F(CompareCommand, RunsEachKernelInEachTypeAndSizeOnce) {
  EXPECT_EQ(
      cases_of("matmul fft matmul/f32-8 -b cpu:0 --type f32,f64 --size 8..16 --csv run.csv --html run.html"),
      "f32-8; f32-16; f64-8; f64-16; c32-8; c32-16; c64-8; c64-16; ");
  EXPECT_EQ(report("run.json").devices.size(), 1U);
  EXPECT_EQ(folder.get("run.csv"), compare::to_csv(report("run.json")));
  EXPECT_EQ(folder.get("run.html"), compare::to_html(report("run.json")));
}

TEST_F(CompareCommand, ChecksAndTimesAUsersFiles) {
  put_floats(folder, "=a.npy", {2, 3}, {1, 2, 3, 4, 5, 6});
  put_floats(folder, "b.npy", {3}, {1, 0, -1});
  io::write_file(folder.path("<i>.png"), random_array(Type::u8, {20, 30, 3}));
  EXPECT_EQ(cases_of("matmul --input ./=a.npy b.npy --type f32,bf16,f32"),
            "=a.npy (2x3) b.npy (3) f32; =a.npy (2x3) b.npy (3) bf16; ");
  EXPECT_EQ(cases_of("reduce --input b.npy --input b.npy --op dot"), "b.npy (3) b.npy (3) dot-f32; ");
  EXPECT_EQ(cases_of("reduce --input '<i>.png' --op max --axis 1"), "<i>.png (20x30x3) max-u8-axis1; ");
  EXPECT_EQ(cases_of("fft --input '<i>.png'"), "<i>.png (20x30x3) c32; ");
  EXPECT_EQ(cases_of("convolve --input '<i>.png' --filter sobel-x"), "<i>.png (20x30x3) u8-sobel-x; ");
  EXPECT_EQ(cases_of("scan --input '<i>.png' --axis 1"), "<i>.png (20x30x3) u8-axis1; ");
  EXPECT_EQ(cases_of("scan --input b.npy"), "b.npy (3) f32; ");
  EXPECT_EQ(cases_of("sort --input '<i>.png' --axis 0"), "<i>.png (20x30x3) i32-axis0; ");

  EXPECT_TRUE(fails(run("matmul --input b.npy =a.npy"), 2, "(2, 3)"));
  EXPECT_TRUE(fails(run("matmul --input b.npy"), 2, "two files"));
  EXPECT_TRUE(fails(run("--input b.npy"), 2, "one kernel"));
  EXPECT_TRUE(fails(run("convolve --input b.npy"), 2, "--filter"));
  EXPECT_TRUE(fails(run("convolve --input b.npy --filter sharpen"), 2, "two to four axes"));
  EXPECT_TRUE(fails(run("fft --input b.npy --op sum"), 2, "for reduce"));
  EXPECT_TRUE(fails(run("random --input b.npy"), 2, "takes no --input"));
}

TEST_F(CompareCommand, TakesCeilingsFromTheStoredProfile) {
  const DeviceProfile profile{
      .device = open_device("cpu").info(),
      .measurements = {
          {"rate.f32", 3e15, "op/s"}, {"bandwidth.copy", 5e15, "B/s"}, {"latency.memory", 1e-7, "s"}}};
  save_profiles(folder.path("profiles.json"), {&profile, 1});
  const Outcome outcome = run_troika(folder, "compare matmul/f32-64 -b cpu --seconds 0.001 --json run.json",
                                     "TROIKA_PROFILE_FILE=profiles.json");
  EXPECT_THAT(outcome.out, HasSubstr("<1% of arithmetic"));
  const std::vector<Measurement> ceilings = report("run.json").devices.at(0).ceilings;
  ASSERT_EQ(ceilings.size(), 2U);
  EXPECT_EQ(ceilings[1].value, 5e15);
}

TEST_F(CompareCommand, MergesRunsUnderTheirFilesNames) {
  folder.put("lab.json", compare::to_json(compare::made_up_report()));
  std::filesystem::create_directory(folder.path("home"));
  folder.put("home/lab.json", folder.get("lab.json"));
  const Outcome outcome = run("--load lab.json home/lab.json --json both.json");
  EXPECT_EQ(outcome.status, 1);  // They hold a wrong result.
  EXPECT_THAT(outcome.out, HasSubstr("same card as lab-2/cuda:0"));
  EXPECT_THAT(outcome.out, HasSubstr("lab-2/cuda:0    between N = 100 and 1000"));
  EXPECT_EQ(report("both.json").devices.size(), 6U);
  EXPECT_EQ(run("--load both.json").out, outcome.out);
}

TEST_F(CompareCommand, TellsOfARegressionByItsStatus) {
  Report one = compare::made_up_machine();
  for (const auto& [name, seconds] : {std::pair{"old.json", 1.0}, {"new.json", 1.3}}) {
    one.comparisons = {compare::product(8, {compare::timed("cpu:0", seconds)})};
    folder.put(name, compare::to_json(one));
  }
  const Outcome slower = run("--load new.json --baseline old.json");
  EXPECT_EQ(slower.status, 1);
  EXPECT_THAT(slower.out, HasSubstr("1.00 s  1.30 s  +30.0%   SLOWER"));
  EXPECT_EQ(run("--load new.json --baseline old.json --threshold 40").status, 0);
  EXPECT_EQ(run("--load old.json --baseline new.json").status, 0);

  // A check that compares nothing must not pass.
  EXPECT_TRUE(fails(run("fft --baseline old.json"), 2, "none of these cases"));
  const Outcome elsewhere = run("matmul/f32-8 -b cpu --seconds 0.001 --no-probe --baseline old.json");
  EXPECT_EQ(elsewhere.status, 1);
  EXPECT_THAT(elsewhere.err, HasSubstr("device of the same name"));
}

TEST_F(CompareCommand, KeepsItsResultsWhenInterrupted) {
  const int status = status_after(SIGINT);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) << status;
  EXPECT_TRUE(report("run.json").runs.at(0).interrupted);
  EXPECT_EQ(report("run.json").comparisons.at(1).results.at(0).status, Status::ok);
}

TEST_F(CompareCommand, KeepsItsResultsWhenItCrashes) {
  const int status = status_after(SIGABRT);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT) << status;
  EXPECT_EQ(report("run.json").comparisons.at(1).results.at(0).status, Status::ok);
  EXPECT_THAT(report("run.json").comparisons.back().results.at(0).message, HasSubstr("crashed"));
}

TEST_F(CompareCommand, RefusesBeforeAnyWork) {
  folder.put("notes.json", "{}");
  EXPECT_TRUE(fails(run("--json missing/run.json"), 2, "missing"));
  EXPECT_TRUE(fails(run("--json run --html run"), 2, "two outputs"));
  EXPECT_TRUE(fails(run("-b cpu:9 --json run.json"), 1, "cpu:9"));
  EXPECT_TRUE(fails(run("--size 9..3"), 2, "rising range"));
  EXPECT_TRUE(fails(run("--seconds 0"), 2, "--seconds"));
  EXPECT_TRUE(fails(run("--load notes.json --json run.json"), 2, "notes.json"));
  EXPECT_TRUE(fails(run("--baseline absent.json"), 2, "absent.json"));
  EXPECT_TRUE(fails(run("--baseline notes.json --threshold -1"), 2, "--threshold"));
  EXPECT_TRUE(fails(run("fft --input notes.json --json ./notes.json"), 2, "would replace an input"));
  EXPECT_TRUE(fails(run("--load notes.json --csv notes.json"), 2, "would replace an input"));
  EXPECT_TRUE(fails(run("--sweep --load notes.json"), 2, "excludes"));
  EXPECT_EQ(folder.names(), "notes.json");
}

using CompareOnOpenCl = DeviceTest;
TROIKA_ON_BACKEND(CompareOnOpenCl, Backend::opencl);

TEST_P(CompareOnOpenCl, HoldsAGpuAgainstTheCpuAndSkipsATypeThatItLacks) {
  const Folder folder;
  const Outcome outcome = run_troika(
      folder,
      "compare reduce --type f32,f64 --size 100,200 --seconds 0.001 --no-probe --json run.json -b cpu -b " +
          GetParam(),
      "TROIKA_OPENCL_KIND=gpu TROIKA_OPENCL_F64=off POCL_WORK_GROUP_SPECIALIZATION=0");
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Overtakes the CPU"));
  const Report report = compare::from_json(folder.get("run.json"));
  EXPECT_EQ(compare::crossovers(report).size(), 1U);
  EXPECT_EQ(report.comparisons.at(2).results.at(1).status, Status::skipped);
}

}  // namespace
}  // namespace troika::test
