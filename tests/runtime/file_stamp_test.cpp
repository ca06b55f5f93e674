#include "core/file_stamp.hpp"

#include <fstream>

#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

namespace fs = std::filesystem;
using detail::is_unchanged;
using detail::stamp_of;

class FileStamp : public RuntimeTest {
 protected:
  fs::path write(const std::string& name, const std::string& text) {
    fs::path path = folder() / name;
    std::ofstream{path} << text;
    fs::last_write_time(path, written_);
    return path;
  }

 private:
  fs::file_time_type written_ = fs::file_time_type::clock::now();
};
TROIKA_ON_BACKEND(FileStamp, Backend::cpu);

TEST_P(FileStamp, SeesAnotherSizeAnotherTimeAndRemoval) {
  const fs::path path = write("a name with spaces", "one");
  const std::string stamp = stamp_of(path);
  EXPECT_TRUE(is_unchanged(stamp));
  write("a name with spaces", "three");
  EXPECT_FALSE(is_unchanged(stamp));
  write("a name with spaces", "one");
  EXPECT_TRUE(is_unchanged(stamp));
  fs::last_write_time(path, fs::last_write_time(path) - std::chrono::hours{1});
  EXPECT_FALSE(is_unchanged(stamp));
  fs::remove(path);
  EXPECT_FALSE(is_unchanged(stamp));
}

TEST_P(FileStamp, SeesALinkThatLeadsElsewhere) {
  const fs::path link = folder() / "link";
  fs::create_symlink(write("old", "one"), link);
  const std::string stamp = stamp_of(link);
  EXPECT_TRUE(is_unchanged(stamp));
  fs::remove(link);
  fs::create_symlink(write("new", "three"), link);
  EXPECT_FALSE(is_unchanged(stamp));
}

TEST_P(FileStamp, HoldsForAPathThatWasRelative) {
  EXPECT_TRUE(is_unchanged(stamp_of(fs::relative(write("file", "one")))));
}

TEST_P(FileStamp, IsNeverCurrentWithoutAFile) {
  for (const std::string& text :
       {stamp_of(folder() / "absent"), stamp_of(""), std::string{"/"}, std::string{"3 1.0 file"}}) {
    EXPECT_FALSE(is_unchanged(text)) << text;
  }
}

}  // namespace
}  // namespace troika::test
