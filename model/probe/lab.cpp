#include "model/probe/lab.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <limits>

#include "core/fail.hpp"
#include "embedded/probe/cpu.cl.hpp"
#include "embedded/probe/gpu.cl.hpp"
#include "embedded/probe/gpu.cu.hpp"
#include "kernels/common/programs.hpp"

namespace troika::probing {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t most_calls = 4096;

double now() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

}  // namespace

std::vector<Word> first_words(std::size_t count) {
  std::vector<Word> words(count);
  for (std::size_t i = 0; i < count; ++i) words[i] = PROBE_WORD(i);
  return words;
}

Lab::Lab(const Device& device, double seconds, DeviceProfile& profile)
    : queue_{device}, seconds_{seconds}, profile_{&profile}, table_{device, first_words(probe_table_words)} {
  if (device.backend() == Backend::cpu) cpu_ = cpu_probes(device);
}

Kernel Lab::kernel(const std::string& name) const {
  if (cpu_) return cpu_->program.kernel(name);
  if (info().backend == Backend::cuda) return kernels::cuda_kernel(device(), embedded::probe_gpu_cu, name);
  const kernels::Define f64{"HAS_F64", info().has_f64 ? 1 : 0};
  if (is_gpu()) {
    return kernels::opencl_kernel(device(), embedded::probe_gpu_cl, name,
                                  {f64, {"HAS_IMAGES", info().has_textures ? 1 : 0}});
  }
  const auto width = static_cast<std::int64_t>(lanes(Type::f32));
  return kernels::opencl_kernel(device(), embedded::probe_cpu_cl, name,
                                {f64, {"LANES", width}, {"HALF_LANES", width / 2}});
}

std::size_t Lab::lanes(Type type) const {
  if (cpu_) return type == Type::f64 ? cpu_->f64_lanes : cpu_->f32_lanes;
  if (is_gpu()) return 1;
  return std::bit_floor(std::clamp<std::size_t>(info().warp_width, 4, 16)) * sizeof(float) / size_of(type);
}

Grid Lab::filling(const std::string& name) const {
  // Twice what a GPU's unit holds; and enough for the faster of unlike cores to take more.
  const std::size_t blocks_a_unit = is_gpu() ? 16 : 8;
  const Kernel found = kernel(name);
  const auto most =
      std::min<std::int64_t>({is_gpu() ? 256 : 1, found.info().max_block_threads, info().max_block.x});
  return {found, std::max(info().units, 1) * blocks_a_unit, std::bit_floor(static_cast<std::size_t>(most))};
}

Grid Lab::tiling(const std::string& name, std::size_t words) const {
  Grid grid = filling(name);
  grid.blocks = words / probe_tile_words;
  return grid;
}

void Lab::run(const Grid& grid, const ProbeJob& job, const Argument& in, const Buffer& out) const {
  queue_.launch(grid.kernel, grid.launch(), job, in, out);
}

std::size_t Lab::large_words() const {
  // OpenCL drivers understate a GPU's cache, so there the size does not rest on it.
  const std::size_t wanted =
      std::clamp(std::bit_ceil(4 * info().cache_bytes), (is_gpu() ? 512 : 128) * mebibyte, 1024 * mebibyte);
  const std::size_t memory = std::min(info().memory_bytes, device().memory_limits().total_bytes);
  const std::size_t unused = memory - std::min(memory, device().memory_stats().used_bytes);
  const std::size_t room = std::min(unused / 6, info().max_allocation_bytes / 2);
  const std::size_t least = 2 * mebibyte;  // A tile at the widest stride.
  return std::clamp(std::bit_floor(room), least, wanted) / sizeof(Word);
}

Buffer Lab::zeros(std::size_t words) const {
  Buffer buffer{device(), words * sizeof(Word)};
  queue_.fill(buffer, 0);
  return buffer;
}

std::vector<Word> Lab::download(const Buffer& buffer) const {
  std::vector<Word> words(buffer.size() / sizeof(Word));
  queue_.download(buffer, words);
  return words;
}

double Lab::time_counted(std::size_t most, const std::function<void(std::size_t)>& queue_work) const {
  constexpr int wanted_runs = 5;
  constexpr double runs_in_all =
      1500;  // There are some 80 figures, and a run may be twice as long as it must.
  const double long_enough = seconds_ / runs_in_all;

  std::size_t count = 1;
  int runs = 0;
  double spent = 0;
  double best = std::numeric_limits<double>::infinity();
  queue_.finish();
  // A first run may compile, so where runs are slow there are still two.
  while (runs < 2 || (runs < wanted_runs && spent < 4 * wanted_runs * long_enough)) {
    const double start = now();
    queue_work(count);
    queue_.finish();
    const double taken = now() - start;
    if (taken < long_enough && count < most) {
      const double growth = std::clamp(1.2 * long_enough / taken, 1.5, 16.0);
      count = std::min(most, static_cast<std::size_t>(static_cast<double>(count) * growth) + 1);
      runs = 0;
      spent = 0;
    } else {
      ++runs;
      spent += taken;
      best = std::min(best, taken / static_cast<double>(count));
    }
  }
  return best;
}

double Lab::time_each(const std::function<void()>& queue_work) const {
  return time_counted(most_calls, [&](std::size_t calls) {
    for (std::size_t call = 0; call < calls; ++call) queue_work();
  });
}

double Lab::time_sustained(double share, const std::function<void()>& queue_work) const {
  const auto run = [&](double calls) {
    const double start = now();
    for (int call = 0; call < calls; ++call) queue_work();
    queue_.finish();
    return (now() - start) / calls;
  };
  run(1);  // It may compile, and touches the memory for the first time.
  return run(std::clamp(std::ceil(share * seconds_ / run(2)), 2.0, double{most_calls}));
}

void Lab::require(bool is_right, std::string_view name) const {
  if (!is_right)
    fail(ErrorCode::driver_failed, "probe: {} gave a wrong result while measuring {}", info().id, name);
}

void Lab::record(const std::string& name, double value, std::string_view unit) const {
  profile_->measurements.push_back({name, value, std::string{unit}});
}

void Lab::omit(const std::vector<std::string>& names, std::string_view reason) const {
  for (const std::string& name : names) profile_->omissions.push_back({name, std::string{reason}});
}

}  // namespace troika::probing
