#include "bench/group.hpp"

#include <fmt/format.h>

#include <regex>
#include <stdexcept>

#include "reference/convolve.hpp"
#include "reference/fft.hpp"
#include "reference/reduce.hpp"
#include "troika/interop/host.hpp"
#include "troika/troika.hpp"

namespace troika::bench {
namespace {

constexpr std::int64_t samples = 256;

/// Both squares of a job, in ordinary memory or in a device's pinned memory.
class Squares {
 public:
  Squares(std::int64_t side, const std::optional<Device>& pinning) : side_{side} {
    for (int i = 0; i < 2; ++i) {
      arrays_.push_back(pinning
                            ? borrow_host_array(pinned_.emplace_back(*pinning, bytes()).as<float>(), shape())
                            : Array{host_.device(), Type::f32, shape()});
    }
    random_uniform(host_, input());
  }

  [[nodiscard]] std::int64_t side() const { return side_; }
  [[nodiscard]] Shape shape() const { return {side_, side_}; }
  [[nodiscard]] std::size_t bytes() const { return shape().size() * sizeof(float); }
  [[nodiscard]] const Array& input() const { return arrays_[0]; }
  [[nodiscard]] const Array& output() const { return arrays_[1]; }
  [[nodiscard]] std::span<float> values(int which) const {
    return {static_cast<float*>(host_pointer(arrays_[which].buffer())), bytes() / sizeof(float)};
  }
  [[nodiscard]] const std::vector<PinnedBuffer>& pinned() const { return pinned_; }
  void poison() const { fill(host_, NAN, output()); }

  /// Holds outputs from the first to the last against `expected(index)`.
  template <typename Expected>
  void check(double bound, const Expected& expected) const {
    for (std::int64_t i = 0; i <= samples; ++i) {
      const std::int64_t index = (shape().size() - 1) * i / samples;
      if (!(expected(index).error_of(values(1)[index]) <= bound))
        throw std::runtime_error{fmt::format("output {} is wrong", index)};
    }
  }

 private:
  std::int64_t side_;
  Queue host_{open_device("cpu")};
  std::vector<PinnedBuffer> pinned_;
  std::vector<Array> arrays_;
};

Call checked_convolution(const DeviceGroup& group, const Squares& data) {
  std::vector<double> weights(49);
  for (std::size_t i = 0; i < weights.size(); ++i) weights[i] = static_cast<double>(i * i % 11) / 256;
  const Filter filter{weights, {7, 7}};
  Call call = [=] { convolve(group, data.input(), filter, data.output()); };
  call();
  data.check(51 * 0x1p-24, [&](std::int64_t index) {
    return reference::convolve_element(data.values(0), data.shape(), filter, {}, index);
  });
  return call;
}

Call checked_product(const DeviceGroup& group, const Squares& data) {
  Call call = [=] { matmul(group, data.input(), data.input(), data.output()); };
  call();
  const std::int64_t side = data.side();
  const std::span<const float> x = data.values(0);
  data.check(static_cast<double>(side + 4) * 0x1p-24, [&](std::int64_t index) {
    reference::Sum sum;
    for (std::int64_t i = 0; i < side; ++i)
      sum.add(static_cast<long double>(x[index / side * side + i]) * x[i * side + index % side]);
    return sum;
  });
  return call;
}

Call checked_sum(const DeviceGroup& group, const Squares& data) {
  Call call = [=] { reduce(group, data.input(), data.output().selected(0, 0).selected(0, 0)); };
  call();
  if (!(reference::reduce(data.values(0), ReduceOp::sum).error_of(data.values(1)[0]) <= 36 * 0x1p-24))
    throw std::runtime_error{"the sum is wrong"};
  return call;
}

/// A row is a signal of half as many complex points.
Call checked_transforms(const DeviceGroup& group, const Squares& data) {
  const Shape row{data.side() / 2};
  const auto signals = [&](const Array& array) {
    return Array{array.buffer(), Type::c32, {data.side(), row[0]}};
  };
  Call call = [group, data, input = signals(data.input()), output = signals(data.output())] {
    fft(group, input, output);
  };
  call();
  for (std::int64_t i = 0; i < 8; ++i) {
    const auto numbers = [&](int which) {
      const auto values = data.values(which).subspan((data.side() - 1) * i / 7 * 2 * row[0], 2 * row[0]);
      return reference::Numbers(values.begin(), values.end());
    };
    if (!(reference::relative_error(numbers(1), reference::fft(Type::c32, numbers(0), row)) <=
          reference::fft_error_bound(Type::c32, row)))
      throw std::runtime_error{"a transform is wrong"};
  }
  return call;
}

/// Both squares cross the bus at once, one each way, between pinned memory and the device.
Call transfers(const Device& device, const Squares& data) {
  return [data, up = Queue{device}, down = Queue{device}, target = Array{device, Type::f32, data.shape()},
          source = Array{device, Type::f32, data.shape()}] {
    const Event sent = up.upload_async(data.pinned()[0], target);
    down.download_async(source, data.pinned()[1]).wait();
    sent.wait();
  };
}

}  // namespace

void add_group_benchmarks(const std::string& job, const std::vector<Target>& targets) {
  const std::map<std::string, Call (*)(const DeviceGroup&, const Squares&)> operations{
      {"convolve", checked_convolution},
      {"matmul", checked_product},
      {"sum", checked_sum},
      {"fft", checked_transforms}};
  std::smatch parts;
  if (!std::regex_match(job, parts, std::regex{"([a-z]+)-([1-9][0-9]{1,5})"}) ||
      !operations.contains(parts[1]))
    throw Error{ErrorCode::invalid_argument,
                "group has no case '" + job + "'; choose from convolve-N, matmul-N, sum-N, fft-N"};
  const auto prepare = operations.at(parts[1]);
  const std::int64_t side = std::stoll(parts[2]);
  const Lazy<Squares> ordinary{[=] { return Squares{side, std::nullopt}; }};
  for (const Target& target : targets) {
    if (target.info.backend == Backend::cpu) continue;
    const std::string stem = fmt::format("group/{}/{}/", job, target.name);
    const Lazy<Squares> pinned{[=] { return Squares{side, (*target.queue).device()}; }};
    const auto add = [&](const char* name, const Lazy<Squares>& data, const char* others) {
      add_benchmark(stem + name, target, {}, [=] {
        (*data).poison();
        return prepare(open_group(target.info.id + others, {.pinned = (*data).pinned()}), *data);
      });
    };
    add("troika", ordinary, "");
    add("troika-with-cpu", ordinary, ",cpu");
    add("troika-pinned", pinned, "");
    add("troika-pinned-with-cpu", pinned, ",cpu");
    add_benchmark(stem + "transfers", target, {},
                  [=] { return transfers((*target.queue).device(), *pinned); });
  }
}

}  // namespace troika::bench
