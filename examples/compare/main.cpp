// Compares a kernel of your own across devices: horner.cu, horner.cl and `horner` below, which evaluate the
// series of exp(x) at many points. Usage: troika-example-compare [PAGE.html [DEVICE...]]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>
#include <troika/compare.hpp>
#include <vector>

#include "horner_source.hpp"

using namespace troika;

namespace {

constexpr int terms = 16;
constexpr int threads = 256;

void horner(const Block& block, const float* x, const float* coefficients, float* y, int count) {
  const std::int64_t first = block.index.x * block.size.x;
  for (std::int64_t index = first; index < std::min<std::int64_t>(first + block.size.x, count); ++index) {
    float sum = 0;
    for (int term = 0; term < terms; ++term) sum = sum * x[index] + coefficients[term];
    y[index] = sum;
  }
}

compare::CustomCase horner_case(int count) {
  std::vector<float> x(count);
  for (int index = 0; index < count; ++index) x[index] = static_cast<float>(std::sin(index));
  std::vector<float> coefficients(terms);  // The highest power's first.
  for (int term = 0; term < terms; ++term)
    coefficients[term] = static_cast<float>(1 / std::tgamma(terms - term));

  return {.kernel = "horner",
          .size = count,
          .program = {.cuda = horner_cu,
                      .opencl = horner_cl,
                      .cpu = {{"horner", horner}},
                      .defines = {{"TERMS", std::to_string(terms)}}},
          .inputs = {compare::HostInput{x}, compare::HostInput{coefficients}},
          .output_type = Type::f32,
          .output_shape = {count},
          .run =
              [count](const Queue& queue, const Program& program, const compare::Operands& arrays) {
                const Launch launch{.grid = {(count + threads - 1) / threads}, .block = {threads}};
                queue.launch(program.kernel("horner"), launch, arrays.inputs[0].buffer(),
                             arrays.inputs[1].buffer(), arrays.output.buffer(), count);
              },
          .reference = [x](std::int64_t index) { return std::exp(double{x[index]}); },
          .tolerance = 1e-6,
          .work = {.flops = 2.0 * terms * count}};
}

}  // namespace

int main(int argc, char** argv) try {
  compare::Suite suite;
  for (const int count : {1'000, 30'000, 1'000'000}) suite.add(horner_case(count));

  const compare::Report report = suite.run({.devices = {argv + std::min(argc, 2), argv + argc}});
  std::fputs(compare::to_table(report).c_str(), stdout);
  if (argc > 1 && !(std::ofstream{argv[1]} << compare::to_html(report) << std::flush)) {
    std::fprintf(stderr, "cannot write %s\n", argv[1]);
    return 1;
  }
  return compare::passed(report) ? 0 : 1;
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
