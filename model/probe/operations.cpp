// Times the built-in operations at a ladder of sizes each, to correct the cost model by.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <random>

#include "model/probe/groups.hpp"
#include "troika/convolve.hpp"
#include "troika/copy.hpp"
#include "troika/scan.hpp"
#include "troika/sort.hpp"

namespace troika::probing {
namespace {

struct Trial {
  Work work;
  /// Makes the arrays, and returns what queues one call on them.
  std::function<std::function<void()>(const Queue&)> prepare;
};

/// One kernel's trials, by rising size.
using Ladder = std::vector<Trial>;

/// Random values, since a GPU runs faster on constant ones, which draw less power.
Array random_array(const Queue& queue, Type type, const Shape& shape) {
  constexpr std::int64_t period = 4099;
  std::minstd_rand engine{1};
  std::vector<float> values(period);
  for (float& value : values) value = std::uniform_real_distribution<float>{-1, 1}(engine);
  const Array whole{queue.device(), type, {shape.size() / period + 1, period}};
  copy(queue, queue.upload(values), whole);
  return {whole.buffer(), type, shape};
}

Ladder matmuls(Type type, Precision precision = Precision::full) {
  Ladder ladder;
  for (const int side : {24, 56, 96, 160, 288, 448, 768, 1280, 1920, 4608}) {
    const Shape shape{side, side};
    ladder.push_back({matmul_work(type, shape, shape, precision), [=](const Queue& queue) {
                        return [=, a = random_array(queue, type, shape), b = random_array(queue, type, shape),
                                c = Array{queue.device(), type, shape}] {
                          matmul(queue, a, b, c, {.precision = precision});
                        };
                      }});
  }
  return ladder;
}

Ladder reductions(ReduceOp op) {
  Ladder ladder;
  for (const int bits : {9, 14, 17, 20, 22, 24, 26}) {
    const Shape shape{std::int64_t{3} << (bits - 1)};
    ladder.push_back({reduce_work(op, Type::f32, shape), [=](const Queue& queue) {
                        return [=, input = random_array(queue, Type::f32, shape),
                                output = Array{queue.device(), reduce_type(Type::f32, op), {}}] {
                          reduce(queue, input, output, {.op = op});
                        };
                      }});
  }
  return ladder;
}

Ladder transforms(std::int64_t length, int growth) {
  Ladder ladder;
  for (std::int64_t batch = 1; batch * length <= 1 << 25; batch *= growth) {
    const Shape shape{batch, length};
    ladder.push_back({fft_work(Type::c32, shape), [=](const Queue& queue) {
                        return [=, plan = FftPlan{queue.device(), Type::c32, shape},
                                input = random_array(queue, Type::c32, shape),
                                output = Array{queue.device(), Type::c32, shape}] {
                          fft(queue, input, output, plan);
                        };
                      }});
  }
  return ladder;
}

Ladder convolutions(const Filter& filter) {
  Ladder ladder;
  for (const int side : {72, 360, 1200, 2400, 6000}) {
    const Shape shape{side, side};
    ladder.push_back({convolve_work(Type::f32, shape, filter), [=](const Queue& queue) {
                        return [=, image = random_array(queue, Type::f32, shape),
                                output = Array{queue.device(), Type::f32, shape}] {
                          convolve(queue, image, filter, output);
                        };
                      }});
  }
  return ladder;
}

/// Of an operation from one vector of f32 to another.
Ladder vectors(Work (*work_of)(const Shape&), void (*call)(const Queue&, const Array&, const Array&)) {
  Ladder ladder;
  for (const int bits : {9, 14, 17, 20, 23, 26}) {
    const Shape shape{std::int64_t{3} << (bits - 1)};
    ladder.push_back({work_of(shape), [=](const Queue& queue) {
                        const Array input{queue.device(), Type::f32, shape};
                        random_uniform(queue, input, {.low = -1});
                        return [=, output = Array{queue.device(), Type::f32, shape}] {
                          call(queue, input, output);
                        };
                      }});
  }
  return ladder;
}

Ladder scans() {
  return vectors([](const Shape& shape) { return scan_work(Type::f32, shape); },
                 [](const Queue& queue, const Array& x, const Array& y) { scan(queue, x, y); });
}

Ladder sorts() {
  return vectors([](const Shape& shape) { return sort_work(Type::f32, shape); },
                 [](const Queue& queue, const Array& x, const Array& y) { sort(queue, x, y); });
}

Ladder draws() {
  return vectors([](const Shape& shape) { return random_work(Distribution::uniform, Type::f32, shape); },
                 [](const Queue& queue, const Array&, const Array& y) { random_uniform(queue, y); });
}

/// A filter that is not separable.
Filter dense_filter(int side) {
  std::vector<double> weights(static_cast<std::size_t>(side) * side, 0.01);
  weights.front() = 0.5;
  return {weights, {side, side}};
}

/// The commonest kernels first.
std::vector<Ladder> ladders_for(const Device& device) {
  // A GPU has time for more rungs.
  const int growth = device.info().kind == DeviceKind::gpu ? 3 : 12;
  std::vector<Ladder> ladders{matmuls(Type::f32),
                              reductions(ReduceOp::sum),
                              transforms(2048, growth),
                              convolutions(dense_filter(5)),
                              convolutions(Filter::gaussian(1.2)),
                              sorts(),
                              scans(),
                              draws(),
                              convolutions(dense_filter(9)),
                              convolutions(dense_filter(25)),
                              transforms(1 << 18, growth),
                              transforms(720, growth),
                              transforms(761, growth),
                              transforms(40009, growth),
                              reductions(ReduceOp::argmax),
                              reductions(ReduceOp::variance),
                              matmuls(Type::f16)};
  if (device.info().has_f64) ladders.push_back(matmuls(Type::f64));
  for (const Precision precision : {Precision::tf32, Precision::split}) {
    if (matmul_precision(device, precision) == precision) ladders.push_back(matmuls(Type::f32, precision));
  }
  return ladders;
}

}  // namespace

/// It takes half of the probe's time, and leaves out the largest sizes and the rarest kernels to keep to
/// that.
void measure_operations(const Lab& lab) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::duration<double>{lab.seconds() / 2};
  const double longest_call = lab.seconds() / 250;
  const auto room =
      static_cast<double>(std::min({lab.info().memory_bytes / 4, lab.info().max_allocation_bytes,
                                    lab.device().memory_limits().total_bytes / 8}));

  std::vector<Timing>& timings = lab.profile().timings;
  for (const Ladder& ladder : ladders_for(lab.device())) {
    for (const Trial& trial : ladder) {
      if (trial.work.bytes > room) break;
      // Small trials are all overhead, so only one that took a while says how long the next will take.
      if (&trial != ladder.data() && timings.back().seconds > longest_call / 100 &&
          timings.back().seconds * trial.work.flops / timings.back().work.flops > longest_call) {
        break;
      }
      timings.push_back({trial.work, lab.time_sustained(0.003, trial.prepare(lab.queue()))});
      if (Clock::now() > deadline) return;
    }
  }
}

}  // namespace troika::probing
