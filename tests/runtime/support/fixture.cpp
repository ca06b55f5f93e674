#include "tests/runtime/support/fixture.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <numeric>

#include "tests/runtime/support/child.hpp"

namespace troika::test {
namespace {

void set_variable(const char* name, const std::optional<std::string>& value) {
  value ? setenv(name, value->c_str(), 1) : unsetenv(name);
}

}  // namespace

void RuntimeTest::SetUp() {
  // A child ends first, so that its parent can report it.
  alarm(in_child() ? 60 : 90);
  if (!in_child()) DeviceTest::SetUp();
}

void RuntimeTest::TearDown() {
  if (!folder_.empty()) std::filesystem::remove_all(folder_);
  EXPECT_NO_THROW(DeviceTest::TearDown());
  if (!in_child()) alarm(0);  // A child may yet hang at exit.
}

const std::filesystem::path& RuntimeTest::folder() {
  if (folder_.empty()) {
    std::string name = testing::TempDir() + "troika-runtime-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error{"cannot make " + name};
    folder_ = name;
  }
  return folder_;
}

void CompilerTest::SetUp() {
  RuntimeTest::SetUp();
  if (in_child() || IsSkipped() || HasFatalFailure()) return;
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "the CPU backend compiles nothing";
  try {
    (void)device().cached<Program>("test compiled samples",
                                   [&] { return Program{device(), sample_source()}; });
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable) throw;
    GTEST_SKIP() << error.what();
  }
}

ScopedVariable::ScopedVariable(const char* name, const std::optional<std::string>& value) : name_{name} {
  if (const char* before = std::getenv(name)) before_ = before;
  set_variable(name, value);
}

ScopedVariable::~ScopedVariable() { set_variable(name_, before_); }

Ints iota(std::int64_t count) {
  Ints values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Bytes noise(std::size_t count, std::uint64_t seed) {
  Bytes bytes(count + sizeof seed);
  std::uint8_t* const data = bytes.data();
  for (std::size_t at = 0; at < count; at += sizeof seed) {
    seed = (seed ^ (seed >> 29)) * 0x9E3779B97F4A7C15 + 1;
    std::memcpy(data + at, &seed, sizeof seed);
  }
  bytes.resize(count);
  return bytes;
}

Bytes bytes_in(const Queue& queue, const Buffer& buffer) {
  Bytes bytes(buffer.size());
  queue.download(buffer, bytes);
  return bytes;
}

}  // namespace troika::test
