#include "troika/tuning.hpp"

#include <unistd.h>

#include <array>
#include <cmath>
#include <fstream>
#include <thread>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/support/tuning.hpp"

namespace troika::test {
namespace {

namespace fs = std::filesystem;

const DeviceInfo some_gpu{.backend = Backend::cuda,
                          .kind = DeviceKind::gpu,
                          .name = "Some GPU",
                          .driver = "CUDA 13.0",
                          .units = 132};

/// As release 0.1 wrote it. Every later release must read it, so never change this text.
constexpr std::string_view version_1 =
    "troika-tuning 1\n"
    "# backend\tdevice\tkind\tunits\toperation\tclass\tvariant\tseconds\tdriver\n"
    "cuda\tSome GPU\tgpu\t132\tmatmul\tf32-full-1024\twide\t6.25e-05\tCUDA 13.0\n";

class TuningFile : public RuntimeTest {
 protected:
  void SetUp() override {
    RuntimeTest::SetUp();
    if (in_child()) return;
    path = folder() / "tuning.txt";
    scope_.emplace(device(), path);
  }

  void put(std::string_view text) const { std::ofstream{path, std::ios::binary} << text; }
  std::string text() const {
    std::ifstream file{path, std::ios::binary};
    return {std::istreambuf_iterator{file}, {}};
  }

  /// The file is refused with these words, and left as it is.
  void expect_refused(const std::string& contents, std::string_view words,
                      ErrorCode code = ErrorCode::invalid_argument) const {
    put(contents);
    EXPECT_TRUE(throws(code, words, [] { return list_tuning(some_gpu); }));
    EXPECT_TRUE(throws(code, words, [] { store_tuning(some_gpu, {"a.b", "c", "d"}); }));
    EXPECT_TRUE(throws(code, words, [] { clear_tuning(some_gpu); }));
    EXPECT_EQ(text(), contents);
  }

  fs::path path;

 private:
  std::optional<ScopedTuningFile> scope_;
};
TROIKA_ON_BACKEND(TuningFile, Backend::cpu);

TEST(Tuning, IsOffInTheSuite) {
  EXPECT_EQ(tuning_path(), "");
  EXPECT_TRUE(list_tuning(some_gpu).empty());
  EXPECT_EQ(clear_tuning(some_gpu), 0U);
  EXPECT_TRUE(
      throws(ErrorCode::unavailable, "tuning is off", [] { store_tuning(some_gpu, {"a.b", "c", "d"}); }));
}

TEST(Tuning, FollowsTheEnvironment) {
  const ScopedVariable file{"TROIKA_TUNING_FILE", ""};
  const ScopedVariable home{"HOME", "/home/someone"};
  const ScopedVariable relative{"XDG_DATA_HOME", "data"};
  EXPECT_EQ(tuning_path(), "/home/someone/.local/share/troika/tuning.txt");
  const ScopedVariable absolute{"XDG_DATA_HOME", "/data"};
  EXPECT_EQ(tuning_path(), "/data/troika/tuning.txt");
  const ScopedVariable chosen{"TROIKA_TUNING_FILE", "mine.txt"};
  EXPECT_EQ(tuning_path(), "mine.txt");
}

TEST_P(TuningFile, IsWrittenInVersionOne) {
  store_tuning(some_gpu, {"matmul", "f32-full-1024", "wide", 6.25e-5});
  EXPECT_EQ(text(), version_1);
}

TEST_P(TuningFile, ReadsVersionOneAsEditorsLeaveIt) {
  const std::string edited =
      "\xEF\xBB\xBF# Ours\r\n\r\ntroika-tuning 1\t\t\r\n\t\t\r\n"
      "cuda\tSome GPU\tgpu\t132\tmatmul\tf32-full-1024\tsuperseded\t1\r\n"
      "troika-tuning 1\r\n"
      " cuda \t Some\u00A0GPU\tgpu\t132\tmatmul\tf32-full-1024\twide \t0.0000625\tCUDA 13.0\tmore";
  for (const std::string_view contents : {version_1, std::string_view{edited}}) {
    put(contents);
    const std::vector<TuningEntry> entries = list_tuning(some_gpu);
    ASSERT_EQ(entries.size(), 1U);
    const auto& [operation, problem_class, variant, seconds, driver] = entries[0];
    EXPECT_EQ((std::array{operation, problem_class, variant, driver}),
              (std::array<std::string, 4>{"matmul", "f32-full-1024", "wide", "CUDA 13.0"}));
    EXPECT_EQ(seconds, 6.25e-5);
  }
}

TEST_P(TuningFile, TellsDevicesApartButNotDrivers) {
  put(version_1);
  const auto entries_if = [](auto member, auto value) {
    DeviceInfo other = some_gpu;
    other.*member = value;
    return list_tuning(other).size();
  };
  EXPECT_EQ(entries_if(&DeviceInfo::backend, Backend::opencl), 0U);
  EXPECT_EQ(entries_if(&DeviceInfo::name, "Other GPU"), 0U);
  EXPECT_EQ(entries_if(&DeviceInfo::kind, DeviceKind::cpu), 0U);
  EXPECT_EQ(entries_if(&DeviceInfo::units, 16), 0U);
  EXPECT_EQ(entries_if(&DeviceInfo::driver, "CUDA 14.0"), 1U);

  const DeviceInfo odd{.name = " An\t\"odd\"\nname ", .driver = "two\nlines"};
  store_tuning(odd, {"a.b", "c", "d"});
  EXPECT_EQ(list_tuning(odd).at(0).driver, "two lines");
}

TEST_P(TuningFile, KeepsWhatItDoesNotUnderstand) {
  const std::string others =
      std::string{version_1} + "# A remark\nmetal\tM9\tnpu\t8\tsort\tbig\tradix\t0.50\tv1\tnew field\n";
  put(others);
  store_tuning(device().info(), {"a.b", "c", "d"});
  EXPECT_TRUE(text().starts_with(others));
  EXPECT_EQ(clear_tuning(device().info()), 1U);
  EXPECT_EQ(text(), others);
}

TEST_P(TuningFile, WhatIsStoredIsFoundAtOnce) {
  const DeviceInfo& info = device().info();
  EXPECT_FALSE(has_tuning(device()));
  store_tuning(info, {"my.scan", "short", "first"});
  EXPECT_TRUE(has_tuning(device()));
  store_tuning(info, {"my.scan", "short", "second"});
  store_tuning(info, {"my.scan", "long", "third"});
  store_tuning(info, {"my.sort", "long", "fourth"});
  EXPECT_EQ(find_tuning(device(), "my.scan", "short"), "second");
  EXPECT_EQ(find_tuning(device(), "my.sort", "short"), "");
  EXPECT_EQ(clear_tuning(info, "my.scan", "short"), 1U);
  EXPECT_EQ(find_tuning(device(), "my.scan", "short"), "");
  EXPECT_EQ(clear_tuning(info, "my.scan"), 1U);
  EXPECT_EQ(find_tuning(device(), "my.sort", "long"), "fourth");
}

TEST_P(TuningFile, IsReadOnceUntilAskedAgain) {
  store_tuning(device().info(), {"a.b", "c", "d"});
  use_tuning(device(), false);
  EXPECT_EQ(find_tuning(device(), "a.b", "c"), "");
  use_tuning(device(), true);
  EXPECT_EQ(find_tuning(device(), "a.b", "c"), "d");
  put("");
  EXPECT_EQ(find_tuning(device(), "a.b", "c"), "d");
  use_tuning(device(), true);
  EXPECT_EQ(find_tuning(device(), "a.b", "c"), "");
}

TEST_P(TuningFile, ADamagedOrNewerOneIsRefusedByItsLine) {
  const std::string start{version_1};
  expect_refused("\nsomething else\n", "line 2: it should be 'troika-tuning 1'");
  expect_refused("troika-tuning 0\n", "line 1");
  expect_refused("troika-tuning 2\n{}\n", "line 1: the format is version 2", ErrorCode::unsupported);
  expect_refused(start + "cuda\tSome GPU\tgpu\t132\tmatmul\tf32-full-512\twi", "line 4: it has 7 field(s)");
  expect_refused(start + "cuda\t\"Some GPU\"\tgpu\t1\ta\tb\tc\t1\n",
                 "line 4: the device field has a double quote");
  expect_refused(start + "cuda\tSome GPU\tgpu\t1\ta\t\tc\t1\n", "line 4: the class field is empty");
  expect_refused(start + "cuda\tSome GPU\tgpu\t1.0\ta\tb\tc\t1\n", "line 4: the units are '1.0'");
  expect_refused(start + "cuda\tSome GPU\tgpu\t1\ta\tb\tc\t0,5\n", "line 4: the seconds are '0,5'");
  expect_refused("# Ours\rtroika-tuning 1\r", "line 1: it has a carriage return");
}

TEST_P(TuningFile, NoPartOfADamagedOneIsUsed) {
  store_tuning(device().info(), {"a.b", "c", "d"});
  put(text() + "rubbish\n");
  EXPECT_FALSE(has_tuning(device()));
}

TEST_P(TuningFile, RefusesWhatItCouldNotReadBack) {
  EXPECT_TRUE(refuses("the operation is ''", [] { store_tuning(some_gpu, {"", "c", "d"}); }));
  EXPECT_TRUE(refuses("the problem_class", [] { store_tuning(some_gpu, {"a.b", "c\td", "d"}); }));
  EXPECT_TRUE(refuses("the variant is 'd '", [] { store_tuning(some_gpu, {"a.b", "c", "d "}); }));
  EXPECT_TRUE(refuses("seconds is nan", [] { store_tuning(some_gpu, {"a.b", "c", "d", NAN}); }));
  EXPECT_TRUE(fs::is_empty(folder()));
  fs::create_directory(path);
  EXPECT_TRUE(refuses("not a regular file", [] { store_tuning(some_gpu, {"a.b", "c", "d"}); }));
}

TEST_P(TuningFile, KeepsLinksAndPermissions) {
  const fs::path real = folder() / "new" / "folder" / "real.txt";
  fs::create_symlink(real, path);
  store_tuning(some_gpu, {"a.b", "c", "d"});
  const fs::perms mine = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(real, mine);
  store_tuning(some_gpu, {"a.b", "e", "f"});
  EXPECT_TRUE(fs::is_symlink(path));
  EXPECT_EQ(fs::status(real).permissions(), mine);
  EXPECT_EQ(list_tuning(some_gpu).size(), 2U);
}

TEST_P(TuningFile, WritersAtOnceLoseNothing) {
  constexpr std::size_t processes = 3;
  constexpr std::size_t entries_each = 8;
  if (!in_child()) {
    const ScopedVariable shared{"TROIKA_TEST_TUNING_FILE", path};
    for (const Child& child : std::array<Child, processes>{}) child.expect_success();
    EXPECT_EQ(list_tuning(some_gpu).size(), processes * 2 * entries_each);
    return;
  }
  const ScopedVariable shared{"TROIKA_TUNING_FILE", std::getenv("TROIKA_TEST_TUNING_FILE")};
  const auto write = [](const std::string& thread) {
    for (std::size_t i = 0; i < entries_each; ++i) {
      store_tuning(some_gpu, {thread + std::to_string(getpid()), std::to_string(i), "d"});
      EXPECT_GT(list_tuning(some_gpu).size(), i);
    }
  };
  const std::jthread other{write, "other."};
  write("main.");
}

}  // namespace
}  // namespace troika::test
