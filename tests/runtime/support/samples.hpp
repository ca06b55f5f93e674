// A user's kernels, written for each backend in samples.cpp, samples.cu and samples.cl. With i for a thread's
// index along x:
//
//   nothing()
//   add(x, amount)            x[i] += amount
//   append(x, digit)          x[i] = 10 * x[i] + digit, which shows the order of launches
//   churn(x, rounds)          keeps a thread busy
//   locate(out)               each thread's block and thread indices, as six decimal digits
//   reverse(x, n)             reverses each block's n values through dynamic shared memory
//   unpack(out, tiny, record, wide)
//   look_up(x, table)         x[i] = table[x[i]], from constant memory in OpenCL
//   greet(n)                  prints "hello n"
//   fault(x)                  on GPUs only
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "troika/program.hpp"
#include "troika/queue.hpp"

namespace troika::test {

struct Record {
  std::int8_t small;
  std::int64_t large;
  float values[3];
};

std::string sample_cuda_text();
std::string sample_opencl_text();
/// Empty in a build without CUDA.
std::span<const std::byte> sample_fatbin();

ProgramSource sample_source();

/// From a program that is kept on the device. On CUDA that is the fatbin, which needs no NVRTC.
Program sample_program(const Device& device);
Kernel sample(const Device& device, std::string_view name);

/// A kernel `answer` that stores the value of an expression, which is on the second line of its source.
ProgramSource storing(const std::string& expression);
/// Runs that kernel.
int answer_of(const Queue& queue, const Program& program);

/// One i32 on the device, for `add` and `append` to work on.
class Counter {
 public:
  explicit Counter(const Queue& queue);

  void add(const Queue& queue, int amount) const { queue.launch(add_, {}, array_.buffer(), amount); }
  void append(const Queue& queue, int digit) const { queue.launch(append_, {}, array_.buffer(), digit); }
  [[nodiscard]] int read(const Queue& queue) const { return queue.download<int>(array_)[0]; }
  [[nodiscard]] const Array& array() const { return array_; }

 private:
  Kernel add_;
  Kernel append_;
  Array array_;
};

}  // namespace troika::test
