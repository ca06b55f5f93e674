// Reproducible passes on CUDA and on OpenCL GPUs: which of gpu_rows.h and gpu_tiles.h, and its blocks.
#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "embedded/fft/reproducible/passes_c32.cu.hpp"
#include "embedded/fft/reproducible/passes_c64.cu.hpp"
#include "embedded/fft/reproducible/passes_gpu.cl.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/reproducible/gpu_job.h"
#include "kernels/fft/reproducible/passes.hpp"
#include "kernels/fft/reproducible/tables.hpp"

namespace troika::kernels::fft_reproducible {
namespace {

/// Of a tile's values, unless its columns need more. That is eight for each thread.
constexpr std::int64_t usual_tile_bytes = 16 << 10;
/// Of neighbouring columns in a tile: two sectors of memory, and at least one.
constexpr std::int64_t good_run_bytes = 64;
constexpr std::int64_t min_run_bytes = 32;

std::int64_t bytes_of(Type type) { return static_cast<std::int64_t>(size_of(type)); }

/// The most values in a block's shared memory, without their gaps. Three such blocks share a multiprocessor
/// of a large GPU, and drivers keep a little for themselves.
std::int64_t most_values(const DeviceInfo& device, Type type) {
  const auto bytes =
      static_cast<std::int64_t>(std::min<std::size_t>(device.max_shared_bytes, 72 << 10)) - 256;
  return bytes / bytes_of(type) / FFT_SLOT(16) * 16;
}

std::int64_t largest_tile(const DeviceInfo& device, Type type) { return most_values(device, type) / 2; }

bool suits_rows(const DeviceInfo& device, const FftPass& pass) {
  const auto is_plain = [&](const FftSide& side) {
    return side.form == FftForm::complex && !side.chirped && side.count == pass.length;
  };
  const std::int64_t threads = FFT_ROWS_THREADS(pass.length);
  return std::has_single_bit(static_cast<std::uint64_t>(pass.length)) && pass.length >= 256 &&
         pass.length <= 4096 && pass.columns == 1 && !pass.filtered && is_plain(pass.input) &&
         is_plain(pass.output) && threads <= device.max_block_threads &&
         16 * threads <= most_values(device, pass.type);
}

bool takes_whole(const DeviceInfo& device, const FftPass& pass) {
  const std::int64_t width = pass.lanes == 1 ? 1 : min_run_bytes / bytes_of(pass.type);
  return suits_rows(device, pass) || width * pass.length <= largest_tile(device, pass.type);
}

std::int64_t longest_factor(const DeviceInfo& device, Type type) {
  return largest_tile(device, type) * bytes_of(type) / good_run_bytes;
}

Kernel cuda_pass(const Device& device, Type type, std::string_view name) {
  return cuda_kernel(
      device,
      type == Type::c32 ? embedded::fft_reproducible_passes_c32_cu : embedded::fft_reproducible_passes_c64_cu,
      name);
}

FftLauncher rows_launcher(const Device& device, const FftPass& pass) {
  const std::int64_t threads = FFT_ROWS_THREADS(pass.length);
  const bool is_cuda = device.backend() == Backend::cuda;
  const Kernel kernel =
      is_cuda
          ? cuda_pass(device, pass.type, fmt::format("fft_reproducible_rows_{}", pass.length))
          : opencl_kernel(device, embedded::fft_reproducible_passes_gpu_cl, "fft_reproducible_rows",
                          {{"F64", pass.type == Type::c64}, {"THREADS", threads}, {"LENGTH", pass.length}});
  const std::size_t shared_bytes = is_cuda ? FFT_SLOT(16 * threads) * size_of(pass.type) : 0;
  return [=, twiddles = stage_twiddles(device, pass)](const Queue& queue, const FftOperands& operands) {
    const FftRowsJob job{.input_offset = operands.input.offset,
                         .input_stride = operands.input.slab_stride,
                         .output_offset = operands.output.offset,
                         .output_stride = operands.output.slab_stride,
                         .rows = operands.slabs,
                         .input_sign = pass.input.conjugate ? -1 : 1,
                         .output_sign = pass.output.conjugate ? -1 : 1};
    const Launch launch{.grid = {divide_up(job.rows, 16 * threads / pass.length)},
                        .block = {threads},
                        .shared_bytes = shared_bytes};
    launch_with_scale(queue, kernel, launch, pass, job, operands.input.buffer, operands.output.buffer,
                      twiddles);
  };
}

FftTileSide side_of(const FftSide& side, std::int64_t lanes) {
  return {.run = side.run / lanes,
          .count = side.count,
          .is_real = side.form == FftForm::real,
          .is_hermitian = side.form == FftForm::hermitian,
          .is_chirped = side.chirped,
          .sign = side.conjugate ? -1 : 1};
}

FftTilePlace place_of(const FftPlace& place) {
  return {place.offset, place.slab_stride, place.point_stride, place.lane_stride};
}

/// The columns in a tile, which are a power of two.
std::uint64_t width_of(const DeviceInfo& device, const FftPass& pass, std::uint64_t threads) {
  const std::int64_t bytes = std::max(usual_tile_bytes / pass.length, pass.columns > 1 ? good_run_bytes : 0);
  const std::int64_t width =
      std::min(bytes / bytes_of(pass.type), largest_tile(device, pass.type) / pass.length);
  return std::bit_floor(std::clamp<std::uint64_t>(width, 1, threads));
}

FftLauncher tiles_launcher(const Device& device, const FftPass& pass) {
  const std::uint64_t threads = std::bit_floor<std::uint64_t>(
      std::min(FFT_TILE_THREADS / (pass.type == Type::c32 ? 1 : 2), device.info().max_block_threads));
  const auto width = static_cast<std::int64_t>(width_of(device.info(), pass, threads));
  const Kernel kernel =
      device.backend() == Backend::cuda
          ? cuda_pass(device, pass.type, "fft_reproducible_tiles")
          : opencl_kernel(device, embedded::fft_reproducible_passes_gpu_cl, "fft_reproducible_tiles",
                          {{"F64", pass.type == Type::c64}, {"THREADS", static_cast<std::int64_t>(threads)}});
  return [=, twiddles = stage_twiddles(device, pass), groups = groups_of(pass.length)](
             const Queue& queue, const FftOperands& operands) {
    const FftPlace& response = pass.filtered ? *operands.response : operands.input;
    const FftTileJob job{.input_place = place_of(operands.input),
                         .output_place = place_of(operands.output),
                         .response_place = place_of(response),
                         .input = side_of(pass.input, pass.lanes),
                         .output = side_of(pass.output, pass.lanes),
                         .all_columns = operands.slabs * pass.columns,
                         .columns = pass.columns,
                         .lanes = pass.lanes,
                         .done = pass.done,
                         .groups = groups,
                         .length = static_cast<std::uint32_t>(pass.length),
                         .width_bits = static_cast<std::uint32_t>(std::countr_zero<std::uint64_t>(width)),
                         .thread_bits = static_cast<std::uint32_t>(std::countr_zero(threads)),
                         .is_filtered = pass.filtered};
    const Launch launch{.grid = {divide_up(job.all_columns, width)},
                        .block = {threads},
                        .shared_bytes = 2 * FFT_SLOT(pass.length * width) * size_of(pass.type)};
    launch_with_scale(queue, kernel, launch, pass, job, operands.input.buffer, operands.output.buffer,
                      pass.filtered ? response.buffer : twiddles, operands.chirp.value_or(twiddles),
                      twiddles);
  };
}

FftLauncher launcher(const Device& device, const FftPass& pass) {
  return suits_rows(device.info(), pass) ? rows_launcher(device, pass) : tiles_launcher(device, pass);
}

}  // namespace

const Version on_gpu{takes_whole, longest_factor, launcher};

}  // namespace troika::kernels::fft_reproducible
