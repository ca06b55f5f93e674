#include <fcntl.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "io/atomic_file.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/support/errors.hpp"

namespace troika::test {
namespace {

void replace(const std::string& path, std::string_view text) {
  io::AtomicFile file{path};
  file.write(text);
  file.commit();
}

TEST(Files, TheContentsTellTheFormat) {
  const Folder folder;
  io::write_file(folder.path("a.png"), random_array(Type::u8, {2, 2}));
  EXPECT_EQ(io::read_file(folder.put("b.jpg", folder.get("a.png"))).format, io::Format::png);
}

TEST(Files, WhatCannotBeReadIsRefusedWithItsCause) {
  const Folder folder;
  EXPECT_TRUE(refuses("absent.npy': No such file", [&] { return io::read_file(folder.path("absent.npy")); }));
  EXPECT_TRUE(refuses("a folder", [&] { return io::read_file(folder.path("")); }));
  EXPECT_TRUE(refuses("empty", [] { return read_bytes(""); }));
  ASSERT_EQ(::mkfifo(folder.path("pipe").c_str(), 0600), 0);
  EXPECT_TRUE(refuses("a pipe", [&] { return io::read_file(folder.path("pipe")); }));
  const auto is_unsupported = [&](const std::string& name, std::string_view bytes, std::string_view words) {
    return throws(ErrorCode::unsupported, words, [&] { return io::read_file(folder.put(name, bytes)); });
  };
  EXPECT_TRUE(is_unsupported("a.npz", "PK\3\4", "archive"));
  EXPECT_TRUE(is_unsupported("a.WAV", "Not found\n404\n", "no known format"));
  EXPECT_TRUE(is_unsupported("a", std::string(9000, '1') + '\0', "no known format"));
}

TEST(Files, ContentsBeyondTheMemoryAreRefusedBeforeAllocating) {
  const Folder folder;
  const std::string path = folder.put("sparse.npy", npy_file("<f8", {1LL << 40}, ""));
  if (::truncate(path.c_str(), (8LL << 40) + 128) != 0) GTEST_SKIP() << "no sparse file of 8 TiB can be made";
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "need 8388608 MiB", [&] { return io::read_file(path); }));
}

TEST(Files, WhatCannotBeWrittenIsRefusedWithItsCause) {
  const Folder folder;
  const auto is_refused = [&](const std::string& name, Type type, const Shape& shape,
                              std::string_view words) {
    return refuses(words, [&] { io::write_file(folder.path(name), random_array(type, shape)); });
  };
  EXPECT_TRUE(is_refused("a.wav", Type::f32, {2}, "must end in .npy"));
  EXPECT_TRUE(is_refused("a.csv", Type::f32, {2, 2, 2}, "rows and columns"));
  EXPECT_TRUE(is_refused("a.pnm", Type::u8, {2, 2, 2}, "no alpha"));
  EXPECT_TRUE(is_refused("a.pgm", Type::u8, {2, 2, 3}, "is grey"));
  EXPECT_TRUE(is_refused("npy", Type::f32, {2}, "must end in .npy"));
  EXPECT_TRUE(is_refused("absent/a.npy", Type::f32, {2}, "no folder"));
  EXPECT_TRUE(is_refused("a.png", Type::f32, {2, 2}, "not f32"));
  for (const Shape& shape : {Shape{}, Shape{4}, Shape{0, 2}, Shape{2, 2, 5}, Shape{1, 1, 1, 1}}) {
    EXPECT_TRUE(is_refused("a.png", Type::u8, shape, "not shape " + to_string(shape)));
  }
  EXPECT_TRUE(is_refused("a.jpg", Type::u16, {2, 2}, "not 16"));
  EXPECT_TRUE(is_refused("a.jpg", Type::u8, {2, 2, 4}, "no alpha"));
  EXPECT_TRUE(is_refused("a.jpg", Type::u8, {1, 65501}, "65500"));
  EXPECT_TRUE(refuses("is a folder", [&] { io::check_writable(folder.path("")); }));
  EXPECT_EQ(folder.names(), "");
}

TEST(AtomicFile, ChangesNothingUntilItIsCommitted) {
  const Folder folder;
  const std::string path = folder.put("a", "old");
  {
    io::AtomicFile abandoned{path};
    abandoned.write("abandoned");
    EXPECT_EQ(folder.get("a"), "old");
    replace(path, "new");
  }
  EXPECT_EQ(folder.get("a"), "new");
  EXPECT_EQ(folder.names(), "a");
}

TEST(AtomicFile, LeavesNothingWhenASignalEndsTheProcess) {
  const Folder folder;
  const std::string path = folder.put("a", "old");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    const pid_t child = ::fork();
    if (child == 0) {
      std::signal(signal, SIG_DFL);
      io::remove_unfinished_file_on_signals();
      io::AtomicFile file{path};
      file.write("new");
      std::raise(signal);
      ::_exit(0);
    }
    int status = 0;
    ASSERT_EQ(::waitpid(child, &status, 0), child);
    EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == signal) << status;
    EXPECT_EQ(folder.get("a"), "old");
    EXPECT_EQ(folder.names(), "a");
  }
}

TEST(AtomicFile, RefusesAFolderThatItMayNotWrite) {
  const Folder folder;
  const std::string path = folder.put("a", "old");
  ASSERT_EQ(::chmod(path.c_str(), 0666), 0);
  ASSERT_EQ(::chmod(folder.path("").c_str(), 0555), 0);
  // Root may write anywhere, so this thread's files are opened as another user. Anyone else stays as they
  // are.
  const int user = ::setfsuid(65534);
  EXPECT_TRUE(throws(ErrorCode::driver_failed, "Permission denied", [&] { replace(path, "new"); }));
  ::setfsuid(user);
  ASSERT_EQ(::chmod(folder.path("").c_str(), 0700), 0);
  EXPECT_EQ(folder.get("a"), "old");
  EXPECT_EQ(folder.names(), "a");
}

TEST(AtomicFile, KeepsPermissionsAndLinks) {
  const Folder folder;
  ASSERT_EQ(::chmod(folder.put("a", "old").c_str(), 0640), 0);
  ASSERT_EQ(::symlink("a", folder.path("link").c_str()), 0);
  replace(folder.path("link"), "new");
  EXPECT_EQ(folder.get("a"), "new");
  struct stat status{};
  ASSERT_EQ(::stat(folder.path("a").c_str(), &status), 0);
  EXPECT_EQ(status.st_mode & 0777U, 0640U);
}

TEST(AtomicFile, TakesTheLongestName) {
  const Folder folder;
  const std::string name(255, 'a');
  replace(folder.path(name), "new");
  EXPECT_EQ(folder.get(name), "new");
}

TEST(AtomicFile, WritesIntoAPipeInsteadOfReplacingIt) {
  const Folder folder;
  const std::string path = folder.path("pipe");
  ASSERT_EQ(::mkfifo(path.c_str(), 0600), 0);
  const int reader = ::open(path.c_str(), O_RDONLY | O_NONBLOCK);
  replace(path, "new");
  std::string text(3, ' ');
  EXPECT_EQ(::read(reader, text.data(), text.size()), 3);
  EXPECT_EQ(text, "new");
  ::close(reader);
}

}  // namespace
}  // namespace troika::test
