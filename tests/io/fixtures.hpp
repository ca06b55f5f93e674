// Files for tests, made without the code under test.
#pragma once

#include <gtest/gtest.h>

#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.hpp"

namespace troika::test {

/// A temporary folder, removed with its contents.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::string path(const std::string& name) const { return path_ + "/" + name; }
  /// Returns the new file's path.
  std::string put(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string get(const std::string& name) const;
  /// Of everything in it, hidden files too: sorted, with spaces between.
  [[nodiscard]] std::string names() const;

 private:
  std::string path_;
};

/// What io::read_file makes of a file with these bytes.
io::HostArray read_bytes(std::string_view bytes);

/// The folder of public sample files that TROIKA_TEST_DATA names, with a closing slash; empty if it is unset.
std::string data_folder();

/// A .npy file with this header, which is not padded, and these bytes after it.
std::string npy_file(std::string_view header, std::string_view data, int version = 1);
std::string npy_file(std::string_view descr, const Shape& shape, std::string_view data);

struct WavFormat {
  int tag = 1;
  int channels = 1;
  int bits = 16;
  int rate = 8000;
  bool is_big_endian = false;
};

/// A WAV file with these bytes after its header, which says that there are `stated`, or else the truth.
std::string wav_file(const WavFormat& format, std::string_view data,
                     std::optional<std::uint32_t> stated = {});

template <typename T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string bytes_of(const io::HostArray& array) {
  return {reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size()};
}

template <typename T>
io::HostArray array_of(const Shape& shape, const std::vector<T>& values) {
  io::HostArray array{type_of<T>, shape};
  std::memcpy(array.bytes().data(), values.data(), array.bytes().size());
  return array;
}

/// Seeded random bytes.
io::HostArray random_array(Type type, const Shape& shape);

/// For EXPECT_TRUE: the same type, shape and bytes.
testing::AssertionResult same(const io::HostArray& actual, const io::HostArray& expected);

}  // namespace troika::test

#define TROIKA_SKIP_WITHOUT_DATA() \
  if (troika::test::data_folder().empty()) GTEST_SKIP() << "TROIKA_TEST_DATA is not set"
