#include "tests/runtime/support/operations.hpp"

#include "troika/convolve.hpp"
#include "troika/copy.hpp"
#include "troika/elementwise.hpp"
#include "troika/fft.hpp"
#include "troika/histogram.hpp"
#include "troika/matmul.hpp"
#include "troika/random.hpp"
#include "troika/reduce.hpp"
#include "troika/scan.hpp"
#include "troika/sort.hpp"
#include "troika/sparse.hpp"
#include "troika/take.hpp"

namespace troika::test {

std::vector<Operation> built_in_operations(const Queue& queue) {
  std::vector<Operation> operations;
  const auto add = [&](const char* name, Type type, const Shape& from, const Shape& to, const auto& call) {
    const Array input{queue.device(), type, from};
    const Array output{queue.device(), type, to};
    std::vector<float> values(input.size_bytes() / sizeof(float));
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i % 13);
    queue.upload(values, input.buffer());
    operations.push_back({name, input, output, [=](const Queue& on) { call(on, input, output); }});
  };
  add("copy", Type::f32, {33, 20}, {20, 33},
      [](const Queue& on, const Array& in, const Array& out) { copy(on, in.transposed(), out); });
  add("fill", Type::f32, {1}, {100},
      [](const Queue& on, const Array&, const Array& out) { fill(on, 1.5, out); });
  add("matmul", Type::f32, {70, 300}, {70, 70},
      [](const Queue& on, const Array& in, const Array& out) { matmul(on, in, in.transposed(), out); });
  add("reduce", Type::f32, {1 << 19}, {},
      [](const Queue& on, const Array& in, const Array& out) { reduce(on, in, out); });
  add("fft", Type::c32, {1 << 15}, {1 << 15},
      [](const Queue& on, const Array& in, const Array& out) { fft(on, in, out); });
  static const Filter filter = Filter::gaussian(1);  // A device keeps each filter's weights for a while.
  add("convolve", Type::f32, {40, 50}, {40, 50},
      [](const Queue& on, const Array& in, const Array& out) { convolve(on, in, filter, out); });
  add("scan", Type::f32, {1 << 17}, {1 << 17},
      [](const Queue& on, const Array& in, const Array& out) { scan(on, in, out); });
  add("sort", Type::f32, {1 << 17}, {1 << 17},
      [](const Queue& on, const Array& in, const Array& out) { sort(on, in, out); });
  add("random", Type::f32, {1}, {100},
      [](const Queue& on, const Array&, const Array& out) { random_uniform(on, out); });
  add("multiply", Type::f32, {100}, {3, 100},
      [](const Queue& on, const Array& in, const Array& out) { multiply(on, in, 2, out); });
  add("histogram", Type::i64, {1000}, {10}, [](const Queue& on, const Array& in, const Array& out) {
    histogram(on, Array{in.buffer(), Type::f32, {2000}}, out, {.range = {{0, 10}}});
  });
  add("take", Type::f32, {100}, {3},
      [places = queue.upload(std::vector{5, -1, 7})](const Queue& on, const Array& in, const Array& out) {
        take(on, in, places, out);
      });
  const Array places = queue.upload(std::vector{2, 0, 1});
  add("spmv", Type::f32, {3}, {3},
      [matrix = SparseMatrix{queue, Coo{{3, 3}, places, places, queue.upload(std::vector{1.F, 2.F, 3.F})}}](
          const Queue& on, const Array& in, const Array& out) { spmv(on, matrix, in, out); });
  return operations;
}

}  // namespace troika::test
