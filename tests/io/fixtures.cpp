#include "tests/io/fixtures.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "reference/random.hpp"

namespace troika::test {

Folder::Folder() : path_{std::filesystem::temp_directory_path() / "troika-test-XXXXXX"} {
  if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error{"cannot make " + path_};
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string Folder::put(const std::string& name, std::string_view bytes) const {
  std::ofstream{path(name), std::ios::binary} << bytes;
  return path(name);
}

std::string Folder::get(const std::string& name) const {
  std::ostringstream bytes;
  bytes << std::ifstream{path(name), std::ios::binary}.rdbuf();
  return bytes.str();
}

std::string Folder::names() const {
  std::set<std::string> sorted;
  for (const auto& entry : std::filesystem::directory_iterator{path_}) sorted.insert(entry.path().filename());
  std::string names;
  for (const std::string& name : sorted) names += (names.empty() ? "" : " ") + name;
  return names;
}

io::HostArray read_bytes(std::string_view bytes) { return io::read_file(Folder{}.put("input", bytes)).array; }

std::string data_folder() {
  const char* folder = std::getenv("TROIKA_TEST_DATA");
  return folder == nullptr || *folder == '\0' ? "" : std::filesystem::absolute(folder).string() + "/";
}

std::string npy_file(std::string_view header, std::string_view data, int version) {
  std::string file = "\x93NUMPY" + std::string{static_cast<char>(version), 0};
  for (int i = 0; i < (version == 1 ? 2 : 4); ++i) file += static_cast<char>(header.size() >> (8 * i));
  return file.append(header).append(data);
}

std::string npy_file(std::string_view descr, const Shape& shape, std::string_view data) {
  return npy_file("{'descr': '" + std::string{descr} +
                      "', 'fortran_order': False, 'shape': " + to_string(shape) + ", }\n",
                  data);
}

std::string wav_file(const WavFormat& format, std::string_view data, std::optional<std::uint32_t> stated) {
  const auto field = [&](std::uint64_t value, int width) {
    std::string bytes;
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
    if (format.is_big_endian) std::ranges::reverse(bytes);
    return bytes;
  };
  const std::uint64_t size = stated.value_or(data.size());
  const int frame = format.channels * ((format.bits + 7) / 8);
  return (format.is_big_endian ? "RIFX" : "RIFF") + field(std::min<std::uint64_t>(size + 36, UINT32_MAX), 4) +
         "WAVEfmt " + field(16, 4) + field(format.tag, 2) + field(format.channels, 2) +
         field(format.rate, 4) + field(format.rate * frame, 4) + field(frame, 2) + field(format.bits, 2) +
         "data" + field(size, 4) + std::string{data};
}

io::HostArray random_array(Type type, const Shape& shape) {
  io::HostArray array{type, shape};
  std::ranges::transform(reference::random_floats(std::ssize(array.bytes()), 1, 0, 256),
                         array.bytes().begin(),
                         [](float value) { return static_cast<std::byte>(static_cast<int>(value)); });
  return array;
}

testing::AssertionResult same(const io::HostArray& actual, const io::HostArray& expected) {
  if (actual.type() != expected.type() || actual.shape() != expected.shape()) {
    return testing::AssertionFailure() << name_of(actual.type()) << to_string(actual.shape()) << " should be "
                                       << name_of(expected.type()) << to_string(expected.shape());
  }
  const auto [got, wanted] = std::ranges::mismatch(actual.bytes(), expected.bytes());
  if (got == actual.bytes().end()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "byte " << got - actual.bytes().begin() << " is "
                                     << static_cast<int>(*got) << ", not " << static_cast<int>(*wanted);
}

}  // namespace troika::test
