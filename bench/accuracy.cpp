#include "bench/accuracy.hpp"

#include <fmt/core.h>

#include <map>
#include <numeric>
#include <stdexcept>
#include <tuple>

#include "bench/peer.hpp"
#include "reference/fft.hpp"
#include "reference/formats.hpp"

namespace troika::bench {
namespace {

constexpr double greatest_ratio = 3;
/// Short transforms are batched up to this many points, over which an error varies by less than a tenth.
constexpr std::int64_t pooled_points = 256;

std::vector<Shape> all_lengths() {
  std::vector<Shape> lengths;
  for (int length = 1; length <= 512; ++length) lengths.emplace_back(length);
  for (const int length :
       {1000, 1009, 2187, 2401, 4096, 101 * 103, 15'625, 2 * 4093, 44'100, 65'536, 65'537}) {
    lengths.emplace_back(length);
  }
  lengths.insert(lengths.end(), {Shape{60, 101}, Shape{16, 15, 14}});
  return lengths;
}

/// Seeded values, and their transform without a scale, since FFTW has none.
class Problem {
 public:
  Problem(Type type, const Shape& lengths, bool inverse)
      : options_{inverse, std::vector<int>(lengths.rank()), inverse ? FftNorm::forward : FftNorm::backward} {
    std::iota(options_.axes.begin(), options_.axes.end(), 1);
    std::vector<std::int64_t> extents{(pooled_points - 1) / lengths.size() + 1};
    extents.insert(extents.end(), lengths.begin(), lengths.end());
    const Shape shape{extents};
    input_ = {type, shape};
    output_ = {complex_type(type), reference::spectrum_shape(type, shape)};
    reference::Numbers values = reference::random_numbers(type, shape.size(), lengths.size(), -1, 1);
    if (inverse) {
      // FFTW needs the spectrum of a real signal to be one.
      if (!is_complex(type)) values = reference::fft(type, values, shape, {.axes = options_.axes});
      std::swap(input_, output_);
    }
    bytes_ = reference::to_bytes(input_.type, values);
    expected_ = reference::fft(type, reference::to_numbers(input_.type, bytes_), shape, options_);
  }

  /// Of Troika, or of `peer`.
  [[nodiscard]] double error(const Queue& queue, const FftYardstick* peer = nullptr) const {
    const Array input{queue.device(), input_.type, input_.shape};
    const Array output{queue.device(), output_.type, output_.shape};
    queue.upload(bytes_, input);
    compare::poison(queue, output);
    peer != nullptr ? peer->transform(input, output, options_.inverse) : fft(queue, input, output, options_);
    std::vector<std::byte> result(output.size_bytes());
    queue.download(output, result);
    return reference::relative_error(reference::to_numbers(output_.type, result), expected_);
  }

 private:
  struct Side {
    Type type = Type::c32;
    Shape shape;
  };

  FftOptions options_;
  Side input_;
  Side output_;
  std::vector<std::byte> bytes_;
  reference::Numbers expected_;
};

struct Tally {
  int beyond = 0;
  double worst = 0;
  Shape worst_lengths;
};

/// By device, the signal's type, and whether the transform is an inverse.
using Tallies = std::map<std::tuple<std::string, Type, bool>, Tally>;

/// The first queue is the CPU's.
void add_case(const std::vector<Queue>& queues, Type type, const Shape& lengths, bool inverse,
              Tallies& tallies) {
  const Problem problem{type, lengths, inverse};
  const double peer_error = problem.error(queues.front(), &fft_yardsticks().front());
  if (peer_error > 100 * reference::roundoff_of(type)) throw std::runtime_error{"FFTW's result is wrong"};
  for (const Queue& queue : queues) {
    const DeviceInfo& device = queue.device().info();
    if (real_type(type) == Type::f64 && !device.has_f64) continue;
    const double error = problem.error(queue);
    const double ratio = error == 0 ? 0 : error / peer_error;
    Tally& tally = tallies[{device.id, type, inverse}];
    if (ratio > tally.worst) tally = {tally.beyond, ratio, lengths};
    if (ratio > greatest_ratio) ++tally.beyond;
  }
}

}  // namespace

bool compare_accuracy() {
  if (fft_yardsticks().empty())
    throw std::runtime_error{"--accuracy has no peer: this was built without FFTW"};
  std::vector<Queue> queues{Queue{open_device("cpu")}};
  for (const DeviceInfo& info : list_devices().devices) {
    if (info.backend != Backend::cpu) queues.emplace_back(open_device(info.id));
  }
  Tallies tallies;
  for (const Shape& lengths : all_lengths()) {
    for (const Type type : {Type::c32, Type::f32, Type::c64, Type::f64}) {
      for (const bool inverse : {false, true}) add_case(queues, type, lengths, inverse, tallies);
    }
  }

  fmt::print("Troika's error over FFTW's, in {} cases a row. The limit is {}.\n\n", all_lengths().size(),
             greatest_ratio);
  fmt::print("Device    Signal Direction Beyond  Worst  At\n");
  int beyond = 0;
  for (const auto& [kind, tally] : tallies) {
    const auto& [id, type, inverse] = kind;
    fmt::print("{:9} {:6} {:9} {:6} {:6.2f}  {}\n", id, name_of(type), inverse ? "inverse" : "forward",
               tally.beyond, tally.worst, to_string(tally.worst_lengths));
    beyond += tally.beyond;
  }
  return beyond == 0;
}

}  // namespace troika::bench
