#include <deque>
#include <fstream>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "troika/reduce.hpp"

namespace troika::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& folder) {
  return {fs::directory_iterator{folder}, fs::directory_iterator{}};
}

/// Each test starts with an empty cache.
class ProgramCache : public CompilerTest {
 protected:
  void SetUp() override {
    CompilerTest::SetUp();
    if (!in_child()) chosen_.emplace("TROIKA_CACHE_DIR", folder().string());
  }

  /// Builds and runs a program, and says whether it came from the cache.
  bool hits(const ProgramSource& source = storing("7"), int answer = 7) {
    const Program program{device(), source};
    EXPECT_EQ(answer_of(queue(), program), answer);
    return program.from_cache();
  }

 private:
  std::optional<ScopedVariable> chosen_;
  ScopedVariable default_limit_{"TROIKA_CACHE_MIB", {}};
};
TROIKA_ON_EVERY_DEVICE(ProgramCache);

TEST_P(ProgramCache, ServesTheSecondBuildWithItsSignatures) {
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  EXPECT_EQ(files_in(folder()).size(), 1U);
  const Kernel cached = Program{device(), storing("7")}.kernel("answer");
  EXPECT_TRUE(refuses("takes 1 argument", [&] { queue().launch(cached, {}); }));
  EXPECT_TRUE(refuses("argument 1", [&] { queue().launch(cached, {}, 1); }));
}

TEST_P(ProgramCache, IsKeyedBySourceDefinesAndOptions) {
  ProgramSource source = storing("A + B");
  source.defines = {{"A", "1"}};
  source.cuda_options = source.opencl_options = {"-DB=10"};
  EXPECT_FALSE(hits(source, 11));
  source.defines = {{"A", "2"}};
  EXPECT_FALSE(hits(source, 12));
  source.cuda_options = source.opencl_options = {"-DB=20"};
  EXPECT_FALSE(hits(source, 22));
  EXPECT_TRUE(hits(source, 22));
  source.cuda = storing("A * B").cuda;
  source.opencl = storing("A * B").opencl;
  EXPECT_FALSE(hits(source, 40));
}

TEST_P(ProgramCache, PassesOverSourceThatIncludesFiles) {
  std::ofstream{folder() / "value.h"} << "7\n";
  ProgramSource source = storing("\n# include \"value.h\"\n");
  source.cuda_options = source.opencl_options = {"-I" + folder().string()};
  EXPECT_FALSE(hits(source));
  EXPECT_EQ(files_in(folder()).size(), 1U);
}

TEST_P(ProgramCache, ReplacesDamagedEntries) {
  EXPECT_FALSE(hits());
  const fs::path entry = files_in(folder()).at(0);
  for (const std::uintmax_t bytes : {std::uintmax_t{0}, fs::file_size(entry) - 1}) {
    fs::resize_file(entry, bytes);
    EXPECT_FALSE(hits()) << "cut to " << bytes;
  }
  for (const std::streamoff at : {0L, static_cast<std::streamoff>(fs::file_size(entry)) - 20}) {
    std::fstream{entry}.seekp(at) << "damage";
    EXPECT_FALSE(hits()) << "overwritten at " << at;
  }
  EXPECT_TRUE(hits());
}

TEST_P(ProgramCache, DropsTheOldestEntriesBeyondItsLimitAndNothingElse) {
  const ScopedVariable limit{"TROIKA_CACHE_MIB", "1"};
  const auto add_file = [&](const char* name, int hours_old) {
    const fs::path path = folder() / name;
    std::ofstream{path} << std::string(600 << 10, 'x');
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours{hours_old});
    return path;
  };
  const fs::path newer = add_file("a.troika-program", 1);
  const fs::path older = add_file("b.troika-program", 2);
  const fs::path foreign = add_file("notes.txt", 3);
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  EXPECT_TRUE(fs::exists(newer));
  EXPECT_FALSE(fs::exists(older));
  EXPECT_TRUE(fs::exists(foreign));
}

TEST_P(ProgramCache, CanBeTurnedOff) {
  const ScopedVariable limit{"TROIKA_CACHE_MIB", "0"};
  EXPECT_FALSE(hits());
  EXPECT_TRUE(fs::is_empty(folder()));
}

TEST_P(ProgramCache, LiesUnderXdgOrElseHome) {
  const ScopedVariable chosen{"TROIKA_CACHE_DIR", {}};
  const ScopedVariable home{"HOME", folder().string()};
  for (const auto& [xdg, expected] : {std::pair{folder() / "xdg", "xdg/troika"}, {"", ".cache/troika"}}) {
    const ScopedVariable variable{"XDG_CACHE_HOME", xdg.string()};
    EXPECT_FALSE(hits());
    EXPECT_EQ(files_in(folder() / expected).size(), 1U);
  }
}

TEST_P(ProgramCache, IsDoneWithoutIfItCannotBeWritten) {
  // Permissions would not stop root; a file in the way stops anyone.
  std::ofstream{folder() / "file"} << "x";
  const ScopedVariable chosen{"TROIKA_CACHE_DIR", (folder() / "file" / "cache").string()};
  EXPECT_FALSE(hits());
  EXPECT_FALSE(hits());
}

TEST_P(ProgramCache, SurvivesSixteenProcessesAtOnce) {
  if (in_child()) {
    const Queue own{open_device(GetParam())};
    EXPECT_EQ(answer_of(own, Program{own.device(), storing("7")}), 7);
    const Array sum{own.device(), Type::f32, {}};
    reduce(own, own.upload(std::vector<float>{1, 2, 3}), sum);
    EXPECT_EQ(own.download<float>(sum)[0], 6);
    return;
  }
  for (const Child& child : std::deque<Child>(16)) child.expect_success();
  EXPECT_TRUE(hits());
  const std::vector<fs::path> entries = files_in(folder());
  for (const fs::path& entry : entries) fs::resize_file(entry, fs::file_size(entry) / 2);
  for (const Child& child : std::deque<Child>(2)) child.expect_success();
  EXPECT_TRUE(hits());
  EXPECT_EQ(files_in(folder()).size(), entries.size());
}

/// Empty if this process has not loaded it.
fs::path loaded_nvrtc() {
  std::ifstream maps{"/proc/self/maps"};
  for (std::string line; std::getline(maps, line);) {
    if (line.find("/libnvrtc.so.") != std::string::npos) return line.substr(line.find('/'));
  }
  return {};
}

class NvrtcCache : public ProgramCache {
 protected:
  /// As hits, for a child, which has no device open.
  static bool hits_in_child() {
    const Queue own{open_device(GetParam())};
    const Program program{own.device(), storing("7")};
    EXPECT_EQ(answer_of(own, program), 7);
    return program.from_cache();
  }
};
TROIKA_ON_BACKEND(NvrtcCache, Backend::cuda);

TEST_P(NvrtcCache, ServesAHitWithoutLoadingTheCompiler) {
  if (in_child()) {
    EXPECT_TRUE(hits_in_child());
    EXPECT_EQ(loaded_nvrtc(), "");
    return;
  }
  EXPECT_FALSE(hits());
  EXPECT_NE(loaded_nvrtc(), "");
  Child{}.expect_success();
}

TEST_P(NvrtcCache, CompilesAgainOnceTheCompilerIsGone) {
  if (in_child()) {
    EXPECT_FALSE(hits_in_child());
    return;
  }
  // The child finds the same library through a link that has its short name, such as libnvrtc.so.13.
  EXPECT_FALSE(hits(storing("8"), 8));
  const fs::path library = loaded_nvrtc();
  const std::string name = library.filename();
  const fs::path link = folder() / name.substr(0, name.find('.', std::string_view{"libnvrtc.so."}.size()));
  fs::create_symlink(library, link);
  std::string search = folder().string() + ":" + library.parent_path().string();
  if (const char* before = std::getenv("LD_LIBRARY_PATH")) search.append(":").append(before);
  const ScopedVariable variable{"LD_LIBRARY_PATH", search};
  Child{}.expect_success();
  EXPECT_TRUE(hits());
  fs::remove(link);
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
}

}  // namespace
}  // namespace troika::test
