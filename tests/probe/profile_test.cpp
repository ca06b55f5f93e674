#include "troika/profile.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <cmath>
#include <csignal>
#include <locale>
#include <random>
#include <thread>

#include "tests/io/fixtures.hpp"
#include "tests/probe/samples.hpp"
#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

using testing::HasSubstr;

const DeviceInfo some_gpu{
    .backend = Backend::cuda, .kind = DeviceKind::gpu, .name = "Some GPU", .units = 132};

class ProfileFile : public testing::Test {
 protected:
  /// The file is refused with these words, and left as it is.
  void expect_refused(const std::string& text, std::string_view words,
                      ErrorCode code = ErrorCode::invalid_argument) const {
    folder.put("profiles.json", text);
    EXPECT_TRUE(throws(code, "profiles.json': ", [&] { return load_profiles(path); }));
    EXPECT_TRUE(throws(code, words, [] { return stored_profile(some_gpu); }));
    EXPECT_TRUE(throws(code, words, [] { store_profile({.device = some_gpu}); }));
    EXPECT_EQ(folder.get("profiles.json"), text);
    EXPECT_EQ(folder.names(), "profiles.json");
  }

  const Folder folder;
  const std::string path = folder.path("profiles.json");
  const ScopedVariable variable{"TROIKA_PROFILE_FILE", path};
};

/// Every member has a value of its own.
DeviceProfile full_profile() {
  return {.device = {"opencl:1",
                     Backend::opencl,
                     DeviceKind::gpu,
                     "A \"name\"\n\u00e9",
                     "vendor",
                     "driver",
                     1,
                     2,
                     3,
                     4,
                     std::size_t{5} << 40,
                     6,
                     7,
                     8,
                     9,
                     10,
                     {11, 12, 13},
                     {14, 15, 16},
                     17,
                     true,
                     true,
                     true,
                     "pci"},
          .date = "date",
          .measurements = {{"z.last", 0.1 + 0.2, "s"}, {"a.first", 1234567.125, "B/s"}},
          .timings = {{{1.5, 2.5, 3.5, 4.5, Type::c64, 5.5, 6, 7, 8.5, 9, "kernel"}, 1e-300}},
          .omissions = {{"left.out", "why"}}};
}

void expect_full(const DeviceProfile& profile) {
  using testing::ElementsAre;
  using testing::FieldsAre;
  const DeviceInfo& d = profile.device;
  EXPECT_THAT(std::tie(d.id, d.backend, d.kind, d.name, d.vendor, d.driver, d.pci_address),
              FieldsAre("opencl:1", Backend::opencl, DeviceKind::gpu, "A \"name\"\n\u00e9", "vendor",
                        "driver", "pci"));
  EXPECT_EQ((std::vector{d.compute_capability, d.units, d.warp_width, d.clock_mhz, d.max_block_threads,
                         d.max_cluster_blocks}),
            (std::vector{1, 2, 3, 4, 10, 17}));
  EXPECT_EQ((std::vector{d.memory_bytes, d.max_allocation_bytes, d.cache_bytes, d.max_shared_bytes,
                         d.max_constant_bytes}),
            (std::vector<std::size_t>{std::size_t{5} << 40, 6, 7, 8, 9}));
  EXPECT_TRUE(d.max_block == Dim3(11, 12, 13) && d.max_grid == Dim3(14, 15, 16));
  EXPECT_TRUE(d.has_f64 && d.maps_host_memory && d.has_tensor_maps);
  EXPECT_EQ(profile.date, "date");
  EXPECT_THAT(profile.measurements,
              ElementsAre(FieldsAre("z.last", 0.1 + 0.2, "s"), FieldsAre("a.first", 1234567.125, "B/s")));
  // This stops compiling when Work gains a member, which the file must then keep too.
  EXPECT_THAT(
      profile.timings,
      ElementsAre(FieldsAre(FieldsAre(1.5, 2.5, 3.5, 4.5, Type::c64, 5.5, 6, 7U, 8.5, 9, "kernel"), 1e-300)));
  EXPECT_THAT(profile.omissions, ElementsAre(FieldsAre("left.out", "why")));
}

TEST_F(ProfileFile, KeepsEveryMemberOfSeveralDevices) {
  save_profiles(path, std::vector<DeviceProfile>{{.device = some_gpu}, full_profile(), {.device = some_gpu}});
  const std::vector<DeviceProfile> profiles = load_profiles(path);
  ASSERT_EQ(profiles.size(), 3U);
  expect_full(profiles[1]);
  EXPECT_EQ(profiles[2].device.name, "Some GPU");
  EXPECT_EQ(folder.names(), "profiles.json");
}

TEST_F(ProfileFile, IsTheSameWithADecimalComma) {
  std::locale german;
  try {
    german = std::locale{"de_DE.UTF-8"};
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
  }
  if (!in_child()) return Child{}.expect_success();
  save_profiles(folder.path("plain.json"), std::vector{full_profile()});
  std::locale::global(german);
  save_profiles(path, std::vector{full_profile()});
  EXPECT_EQ(folder.get("profiles.json"), folder.get("plain.json"));
  expect_full(load_profiles(path).at(0));
}

TEST_F(ProfileFile, ReadsVersionOneAndPassesOverWhatItDoesNotKnow) {
  for (const std::string& text :
       {profile_version_1, "\xEF\xBB\xBF" + edited(profile_version_1, "\n", "\r\n")}) {
    const std::vector<DeviceProfile> profiles = load_profiles(folder.put("profiles.json", text));
    ASSERT_EQ(profiles.size(), 1U);
    EXPECT_EQ(profiles[0].device.max_block, Dim3(1024, 1024, 64));
    EXPECT_EQ(profiles[0].find("rate.f32"), 6e13);
    EXPECT_EQ(profiles[0].find("rate.f4"), 1e15);
    EXPECT_EQ(profiles[0].find("rate"), std::nullopt);
    ASSERT_EQ(profiles[0].timings.size(), 2U);
    EXPECT_EQ(profiles[0].timings[0].work.type, Type::f64);
    EXPECT_EQ(profiles[0].timings[0].work.launches, 1);
  }
}

TEST_F(ProfileFile, StoringReplacesOnlyWhatIsNew) {
  folder.put("profiles.json", profile_version_1);
  store_profile({.device = some_gpu,
                 .measurements = {{"rate.f32", 7, "op/s"}, {"blocks.1024", 8, "B/s"}},
                 .timings = {{{.kernel = "matmul"}, 2}, {{.kernel = "matmul"}, 3}},
                 .omissions = {{"rate.f64", "gone"}}});
  const DeviceProfile merged = stored_profile(some_gpu).value();
  EXPECT_EQ(merged.find("rate.f32"), 7);
  EXPECT_EQ(merged.find("blocks.1024"), 8);
  EXPECT_EQ(merged.find("rate.f64"), std::nullopt);
  EXPECT_EQ(merged.find("rate.f4"), 1e15);
  EXPECT_EQ(merged.find("bandwidth.copy"), 3e12);
  EXPECT_THAT(merged.omissions, testing::ElementsAre(testing::FieldsAre("rate.f64", "gone")));
  std::vector<double> seconds;
  seconds.reserve(merged.timings.size());
  for (const Timing& timing : merged.timings) seconds.push_back(timing.seconds);
  EXPECT_EQ(seconds, (std::vector{0.5, 2.0, 3.0}));
  for (const char* unknown : {"no release knows", "abacus", "any shape", "fans", "cellar", "\"later\""})
    EXPECT_THAT(folder.get("profiles.json"), HasSubstr(unknown));
}

TEST_F(ProfileFile, TellsDevicesApartButNotDrivers) {
  folder.put("profiles.json", profile_version_1);
  const auto is_found_if = [](auto member, auto value) {
    DeviceInfo other = some_gpu;
    other.*member = value;
    return stored_profile(other).has_value();
  };
  EXPECT_FALSE(is_found_if(&DeviceInfo::backend, Backend::opencl));
  EXPECT_FALSE(is_found_if(&DeviceInfo::name, "Other GPU"));
  EXPECT_FALSE(is_found_if(&DeviceInfo::kind, DeviceKind::cpu));
  EXPECT_FALSE(is_found_if(&DeviceInfo::units, 16));
  EXPECT_TRUE(is_found_if(&DeviceInfo::driver, "CUDA 14.0"));
  EXPECT_TRUE(is_found_if(&DeviceInfo::id, "cuda:3"));

  const DeviceInfo latin{.name = "Caf\xE9"};
  store_profile({.device = latin});
  store_profile({.device = latin});
  EXPECT_TRUE(stored_profile(latin));
  EXPECT_EQ(load_profiles(path).size(), 2U);
}

TEST_F(ProfileFile, WritersTakeTurns) {
  std::vector<std::jthread> writers(4);
  for (int units = 0; std::jthread & writer : writers) {
    writer = std::jthread{[](int own) { store_profile({.device = {.units = own}}); }, ++units};
  }
  writers.clear();
  EXPECT_EQ(load_profiles(path).size(), 4U);
}

TEST_F(ProfileFile, ADamagedOrNewerOneIsRefusedAndKept) {
  const auto with = [](std::string_view old, std::string_view now) {
    return edited(profile_version_1, old, now);
  };
  expect_refused(with("\"version\": 1", "\"version\": 2"), "version 2, but this release",
                 ErrorCode::unsupported);
  expect_refused(with("\"version\": 1", "\"version\": 0"), "\"version\" is 0");
  expect_refused(with("\"version\": 1,", ""), "\"version\" is missing");
  expect_refused(with("troika-profile", "troika-compare"), "\"format\" is \"troika-compare\"");
  expect_refused("[1]", "\"format\" is missing");
  expect_refused(profile_version_1.substr(0, 200), "not JSON in UTF-8: parse error at line 4");
  expect_refused(with("6e13", "6e999"), "number overflow");
  expect_refused(with("6e13", "\"6e13\""),
                 "profile 2: rate.f32: \"value\" is \"6e13\", but must be a number");
  expect_refused(with("6e13", "0"), "\"value\" is 0");
  expect_refused(with("132", "1.5"), "\"units\" is 1.5, but must be a whole number");
  expect_refused(with("132", "4294967428"), "below 2^31");
  expect_refused(with("[1024, 1024, 64]", "[1]"), "a list of three numbers");
  expect_refused(with("\"name\": \"Some GPU\",", ""), "\"name\" is missing");
  expect_refused(with("\"cuda\"", "\"CUDA\""), "\"backend\" is \"CUDA\", but must be a word in lower case");
  expect_refused(with("4096", "-1"), "profile 2: timing 2: \"bytes\" is -1");
  expect_refused(with("\"cellar\"", std::string(100000, '[') + std::string(100000, ']')), "nested");
}

TEST_F(ProfileFile, AnyChangedByteIsReadOrRefused) {
  std::mt19937 random{1};
  int refusals = 0;
  for (int trial = 0; trial < 150; ++trial) {
    std::string text = profile_version_1;
    text[random() % text.size()] = "0-[]{}\",: ex\xFF"[random() % 13];
    try {
      EXPECT_LE(load_profiles(folder.put("profiles.json", text)).size(), 1U);
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), HasSubstr("profiles.json': "));
      ++refusals;
    }
  }
  EXPECT_GT(refusals, 25);
}

TEST_F(ProfileFile, RefusesWhatItCouldNotReadBack) {
  const auto is_refused = [&](std::string_view words, const DeviceProfile& profile) {
    return refuses(words, [&] { store_profile(profile); }) &&
           refuses(words, [&] { save_profiles(path, std::vector{profile}); });
  };
  EXPECT_TRUE(is_refused("a.b: \"value\" is nan", {.measurements = {{"a.b", NAN, "s"}}}));
  EXPECT_TRUE(is_refused("\"a.b\" twice", {.measurements = {{"a.b", 1, "s"}, {"a.b", 2, "s"}}}));
  EXPECT_TRUE(is_refused("timing 1: \"flops\" is inf", {.timings = {{{.flops = INFINITY}, 1}}}));
  EXPECT_TRUE(is_refused("\"seconds\" is 0", {.timings = {{}}}));
  EXPECT_EQ(folder.names(), "");
}

TEST_F(ProfileFile, AFullDiskLosesNothing) {
  if (!in_child()) return Child{}.expect_success();
  folder.put("profiles.json", profile_version_1);
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small{100, limit.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const auto storing =
      throws(ErrorCode::driver_failed, "cannot write", [] { store_profile(full_profile()); });
  const auto saving = throws(ErrorCode::driver_failed, "File too large",
                             [&] { save_profiles(path, std::vector{full_profile()}); });
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_TRUE(storing);
  EXPECT_TRUE(saving);
  EXPECT_EQ(folder.get("profiles.json"), profile_version_1);
  EXPECT_EQ(folder.names(), "profiles.json profiles.json.lock");
}

TEST_F(ProfileFile, MayBeMissingEmptyOrOff) {
  EXPECT_FALSE(stored_profile(some_gpu));
  EXPECT_TRUE(refuses("does not exist", [&] { return load_profiles(path); }));
  folder.put("profiles.json", "");
  EXPECT_FALSE(stored_profile(some_gpu));
  EXPECT_TRUE(refuses("it is empty", [&] { return load_profiles(path); }));
  EXPECT_TRUE(refuses("not a regular file", [&] { save_profiles(folder.path("."), {}); }));

  const ScopedVariable off{"TROIKA_PROFILE_FILE", "off"};
  EXPECT_FALSE(stored_profile(some_gpu));
  EXPECT_TRUE(throws(ErrorCode::unavailable, "TROIKA_PROFILE_FILE", [] { store_profile({}); }));
  const ScopedVariable unset{"TROIKA_PROFILE_FILE", std::nullopt};
  const ScopedVariable data{"XDG_DATA_HOME", folder.path("data")};
  store_profile({.device = some_gpu});
  EXPECT_EQ(load_profiles(folder.path("data/troika/profiles.json")).size(), 1U);
}

}  // namespace
}  // namespace troika::test
