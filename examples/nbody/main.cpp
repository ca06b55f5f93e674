// One step of an N-body simulation, as a kernel of your own on each backend: step.cu, step.cl and `advance`
// below. Usage: troika-example-nbody [cpu|cuda|opencl]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <string>
#include <troika/troika.hpp>
#include <vector>

#include "step_source.hpp"

using namespace troika;

namespace {

constexpr float softening = 0.01F;

/// A body's position and mass, or its velocity and 0.
struct Float4 {
  float x, y, z, w;
};

/// The CPU's version is called once a block, and loops over that block's bodies.
void advance(const Block& block, const Float4* bodies, Float4* velocities, Float4* moved, int count,
             float dt) {
  const std::int64_t first = block.index.x * block.size.x;
  for (std::int64_t index = first; index < std::min<std::int64_t>(first + block.size.x, count); ++index) {
    const Float4 body = bodies[index];
    Float4 after = velocities[index];
    for (const Float4& other : std::span{bodies, bodies + count}) {
      const Float4 to{other.x - body.x, other.y - body.y, other.z - body.z, 0};
      const float nearness = 1 / std::sqrt(to.x * to.x + to.y * to.y + to.z * to.z + softening);
      const float kick = dt * other.w * nearness * nearness * nearness;
      after = {after.x + kick * to.x, after.y + kick * to.y, after.z + kick * to.z, 0};
    }
    velocities[index] = after;
    moved[index] = {body.x + dt * after.x, body.y + dt * after.y, body.z + dt * after.z, body.w};
  }
}

/// How far `moved` is from where a body that starts at rest should be, worked out in double precision.
double error_of(const Float4& moved, const Float4& body, const std::vector<Float4>& bodies, double dt) {
  double x = body.x;
  double y = body.y;
  double z = body.z;
  for (const Float4& other : bodies) {
    const double distance = std::hypot(other.x - body.x, other.y - body.y, other.z - body.z);
    const double share = dt * dt * other.w / std::pow(distance * distance + softening, 1.5);
    x += share * (other.x - body.x);
    y += share * (other.y - body.y);
    z += share * (other.z - body.z);
  }
  return std::hypot(moved.x - x, moved.y - y, moved.z - z);
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr int count = 1000;
  constexpr int threads = 128;
  constexpr float dt = 0.1F;
  std::mt19937 random{1};
  std::uniform_real_distribution<float> place{-1, 1};
  std::vector<Float4> start(count);
  for (Float4& body : start) body = {place(random), place(random), place(random), 1.0F / count};

  const Device device = open_device(argc > 1 ? argv[1] : "auto");
  const Queue queue{device};
  const Program program{device,
                        {.cuda = step_cu,
                         .opencl = step_cl,
                         .cpu = {{"advance", advance}},
                         .defines = {{"SOFTENING", std::to_string(softening) + "f"}}}};

  const Buffer bodies{device, start};
  const Buffer velocities{device, bodies.size()};
  const Buffer moved{device, bodies.size()};
  queue.fill(velocities, 0);
  const Launch launch{.grid = {(count + threads - 1) / threads},
                      .block = {threads},
                      .shared_bytes = threads * sizeof(Float4)};
  queue.launch(program.kernel("advance"), launch, bodies, velocities, moved, count, dt);
  std::vector<Float4> end(count);
  queue.download(moved, end);

  int right = 0;
  for (int index = 0; index < count; ++index) right += error_of(end[index], start[index], start, dt) < 1e-6;
  std::printf("%s: %d of %d bodies in place: %s\n", device.info().id.c_str(), right, count,
              right == count ? "right" : "WRONG");
  return right == count ? 0 : 1;
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
