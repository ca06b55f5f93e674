#include "tests/runtime/support/samples.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace troika::test {
namespace {

std::span<int> part_of(const Block& block, int* x) {
  return {x + block.index.x * block.size.x, static_cast<std::size_t>(block.size.x)};
}

void nothing(const Block& /*block*/) {}

void add(const Block& block, int* x, int amount) {
  for (int& value : part_of(block, x)) value += amount;
}

void append(const Block& block, int* x, int digit) {
  for (int& value : part_of(block, x)) value = 10 * value + digit;
}

void churn(const Block& /*block*/, unsigned* x, int rounds) {
  for (int round = 0; round < rounds; ++round) *x = (*x ^ (*x >> 7)) * 1664525 + 1;
}

void locate(const Block& block, int* out) {
  const auto& [index, grid, size, shared] = block;
  out += ((index.z * grid.y + index.y) * grid.x + index.x) * size.z * size.y * size.x;
  const auto of_block = static_cast<int>(100 * index.z + 10 * index.y + index.x);
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) *out++ = 1000 * of_block + 100 * z + 10 * y + x;
    }
  }
}

void reverse(const Block& block, int* x, int n) {
  auto* shared = reinterpret_cast<int*>(block.shared.data());
  std::copy_n(x + block.index.x * n, n, shared);
  std::reverse_copy(shared, shared + n, x + block.index.x * n);
}

void unpack(const Block& /*block*/, std::int64_t* out, std::int8_t tiny, const Record& record,
            std::int64_t wide) {
  std::ranges::copy(std::array<std::int64_t, 5>{tiny, record.small, record.large,
                                                static_cast<std::int64_t>(record.values[2]), wide},
                    out);
}

void look_up(const Block& block, int* x, const int* table) {
  for (int& value : part_of(block, x)) value = table[value];
}

void greet(const Block& /*block*/, int n) { std::printf("hello %d\n", n); }

}  // namespace

ProgramSource sample_source() {
  return {.cuda = sample_cuda_text(),
          .opencl = sample_opencl_text(),
          .cpu = {{"nothing", nothing},
                  {"add", add},
                  {"append", append},
                  {"churn", churn},
                  {"locate", locate},
                  {"reverse", reverse},
                  {"unpack", unpack},
                  {"look_up", look_up},
                  {"greet", greet}},
          .name = "samples"};
}

Program sample_program(const Device& device) {
  return *device.cached<Program>("test samples", [&] {
    ProgramSource source = sample_source();
    source.cuda.clear();
    source.cuda_binary = sample_fatbin();
    return Program{device, source};
  });
}

Kernel sample(const Device& device, std::string_view name) { return sample_program(device).kernel(name); }

ProgramSource storing(const std::string& expression) {
  const std::string body = "\n  *out = " + expression + ";\n}\n";
  return {.cuda = "extern \"C\" __global__ void answer(int* out) {" + body,
          .opencl = "kernel void answer(global int* out) {" + body,
          .name = "answer.src"};
}

int answer_of(const Queue& queue, const Program& program) {
  const Array out = queue.upload(std::array{-1});
  queue.launch(program.kernel("answer"), {}, out.buffer());
  return queue.download<int>(out)[0];
}

Counter::Counter(const Queue& queue)
    : add_{sample(queue.device(), "add")},
      append_{sample(queue.device(), "append")},
      array_{queue.upload(std::array{0})} {
  // A driver may load or compile a kernel at its first launch, and wait for the whole device to do so.
  add(queue, 0);
  append(queue, 0);
  queue.finish();
}

}  // namespace troika::test
