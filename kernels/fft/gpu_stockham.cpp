// The host's side of stockham.cu and stockham_gpu.cl.
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <complex>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/gpu.hpp"
#include "kernels/fft/job.h"
#include "kernels/fft/tables.hpp"

namespace troika::kernels {
namespace {

/// Small blocks, so that while some trade points, others load and store.
constexpr std::int64_t usual_threads = 128;
/// Neighbouring columns in a block: ideally a whole cache line of them, and at least one sector.
constexpr std::int64_t ideal_columns = 16;
constexpr std::int64_t min_columns = 4;

bool is_power_of_two(std::int64_t value) { return std::has_single_bit(static_cast<std::uint64_t>(value)); }

bool fits(const StockhamBlock& block, const FftBlockLimits& limits, const DeviceInfo& device) {
  return block.threads() <=
             (block.by_columns ? limits.stockham_column_threads : limits.stockham_row_threads) &&
         block.shared_bytes() <= device.max_shared_bytes;
}

StockhamBlock block_for(const FftPass& pass, const FftBlockLimits& limits, const DeviceInfo& device) {
  StockhamBlock block{pass.length, pass.columns > 1, 1};
  block.count = std::max(usual_threads / block.threads(), block.by_columns ? ideal_columns : 1);
  while (block.count > 1 && !fits(block, limits, device)) block.count /= 2;
  // A small job is better spread over the multiprocessors.
  while (block.count > min_columns && block.threads() > usual_threads &&
         pass.slabs * pass.columns < block.count * device.units) {
    block.count /= 2;
  }
  return block;
}

}  // namespace

Buffer stockham_twiddles(const Device& device, std::int64_t length) {
  return *device.cached<Buffer>(fmt::format("fft stage twiddles {}", length), [&] {
    const UnitRoots roots{Type::c32, length};
    FftValues table(length);
    for (std::int64_t done = 1; done < length; done *= FFT_POINTS(length)) {
      const std::int64_t span = std::min(done * FFT_POINTS(length), length);
      for (std::int64_t i = done; i < span; ++i) table[i] = roots[i / done * (i % done) * (length / span)];
    }
    return table_of(device, Type::c32, table);
  });
}

std::int64_t StockhamBlock::threads() const { return count * length / FFT_POINTS(length); }

std::size_t StockhamBlock::shared_bytes() const {
  return count * FFT_PITCH(length, count) * sizeof(std::complex<float>);
}

bool suits_stockham(const FftPass& pass) {
  const auto is_plain = [&](const FftSide& side) {
    return side.form == FftForm::complex && !side.chirped &&
           side.count >= pass.columns / pass.lanes * pass.length;
  };
  return pass.type == Type::c32 && pass.length > 1 && is_power_of_two(pass.length) && !pass.filtered &&
         is_plain(pass.input) && is_plain(pass.output) && pass.input.conjugate == pass.output.conjugate &&
         pass.input.run == pass.columns &&
         (pass.done == 1 || (is_power_of_two(pass.done) && pass.output.run == pass.done * pass.unit));
}

bool fits_stockham(const FftGpu& gpu, const DeviceInfo& device, const FftPass& pass) {
  const bool by_columns = pass.columns > 1;
  return fits({pass.length, by_columns, by_columns ? min_columns : 1}, gpu.limits(device), device);
}

FftLauncher stockham_launcher(const FftGpu& gpu, const Device& device, const FftPass& pass) {
  const StockhamBlock block = block_for(pass, gpu.limits(device.info()), device.info());
  const Buffer twiddles = stockham_twiddles(device, pass.length);
  const SplitRoots roots =
      pass.done > 1 ? split_roots(device, pass.type, pass.done * pass.length) : SplitRoots{twiddles, 0};
  const Kernel kernel = gpu.stockham_kernel(device, block);
  const std::size_t shared_bytes = device.backend() == Backend::cuda ? block.shared_bytes() : 0;
  return [=](const Queue& queue, const FftOperands& operands) {
    const FftJob job{.input_offset = operands.input.offset,
                     .output_offset = operands.output.offset,
                     .transforms = operands.slabs * pass.columns,
                     .columns = pass.columns,
                     .inner = pass.output.run / pass.done,
                     .done = pass.done,
                     .low_bits = roots.low_bits,
                     .imaginary_sign = pass.input.conjugate ? -1.0F : 1.0F,
                     .scale = static_cast<float>(pass.scale)};
    const Launch launch{.grid = {divide_up(job.transforms, block.count)},
                        .block = {block.threads()},
                        .shared_bytes = shared_bytes};
    queue.launch(kernel, launch, job, operands.input.buffer, operands.output.buffer, twiddles, roots.table);
  };
}

}  // namespace troika::kernels
