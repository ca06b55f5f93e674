#include "kernels/fft/cpu_plan.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/cpu_tables.hpp"
#include "kernels/fft/factors.hpp"

namespace troika::kernels::fft_lines {
namespace {

/// Less data than this is near enough in cache for the hardware's own prefetching.
constexpr std::int64_t min_fetched_bytes = 4 << 20;
constexpr std::int64_t min_streamed_bytes = 8 << 20;

/// A table of more twiddles than this is slower to make, and to fetch, than two short ones are to multiply.
constexpr std::int64_t max_plain_factors = 1 << 14;

/// Twiddle k is the product of two, for k % period and for the rest. This period keeps both tables short, and
/// lets few tiles straddle two periods. It divides `done`, unless k never wraps around within a slab.
std::int64_t factor_period(const FftPass& pass) {
  const int width = width_of(pass.type);
  std::vector<std::int64_t> periods = divisors_of(pass.done);
  if (pass.columns == pass.done * pass.unit) {
    for (std::int64_t period = 4 * width; period < pass.done; period *= 2) periods.push_back(period);
  }
  return std::ranges::min(periods, {}, [&](std::int64_t period) {
    const bool is_aligned = period > 2 * width && period % width == 0 && pass.done % width == 0;
    return period + (is_aligned ? 1 : 4 * width) * divide_up(pass.done, period);
  });
}

/// Everything in a Job that is the same for all launches of a pass, and its tables.
class JobMaker {
 public:
  JobMaker(const FftPass& pass, const Layout& layout)
      : pass_{pass}, layout_{layout}, tables_{pass.type, std::max(layout.height + 1, layout.breadth)} {
    job_.per_block = layout.per_block;
    job_.columns = pass.columns;
    job_.length = static_cast<std::int32_t>(pass.length);
    job_.tile_lines = static_cast<std::int32_t>(round_up(layout.height, width_of(pass.type)));
    job_.down = tables_.add_stages(layout.height);
    if (pass.input.form == FftForm::tangled) add_tangle(pass_.input, tangle_input);
    if (pass.output.form == FftForm::tangled) add_tangle(pass_.output, tangle_output);
    if (layout.breadth > 0) {
      add_rows();
    } else {
      add_columns();
    }
    job_.filtered = pass_.filtered;
    job_.input_chirped = pass_.input.chirped;
    job_.output_chirped = pass_.output.chirped;
  }

  [[nodiscard]] const Job& job() const { return job_; }
  [[nodiscard]] const Tables& tables() const { return tables_; }

 private:
  /// For tiles of `length` lines.
  void add_side(const FftSide& side, std::int64_t run, std::int64_t length, Sheet& data, Sheet& chirp) const {
    data = sheet_of(side.form, side.count, side.conjugate, pass_.lanes, run, length);
    chirp = sheet_of(FftForm::complex, side.count, false, pass_.lanes, run, length);
  }

  void add_response(std::int64_t run, std::int64_t length) {
    const bool folded = pass_.folded != 0;
    job_.response =
        sheet_of(folded ? FftForm::hermitian : FftForm::complex,
                 folded ? pass_.folded : run / pass_.lanes * length, true, pass_.lanes, run, length);
  }

  void add_columns() {
    add_side(pass_.input, pass_.input.run, pass_.length, job_.input, job_.input_chirp);
    add_side(pass_.output, pass_.output.run, pass_.length, job_.output, job_.output_chirp);
    add_response(pass_.columns, pass_.length);
    if (pass_.padded != 0) add_convolution();
    if (pass_.done > 1) add_factors();  // Last, since it alone may outgrow an offset.
  }

  void add_convolution() {
    job_.chip_chirp = tables_.add(chirp_of(pass_.type, pass_.length));
    const FftValues response = bluestein_response(pass_.type, pass_.length, pass_.padded);
    FftValues scrambled(response.size());
    for (std::int64_t k = 0; k < pass_.padded; ++k)
      scrambled[tables_.line_of(job_.down, k)] = std::conj(response[k]);
    job_.chip_response = tables_.add(scrambled);
  }

  void add_factors() {
    const UnitRoots roots{pass_.type, pass_.done * pass_.length};
    job_.fine_factors = std::min<std::int32_t>(job_.length, chunk_lines);
    const std::int64_t rows = job_.fine_factors + divide_up(pass_.length, chunk_lines);
    // For `count` values of k that are `step` apart.
    const auto add_sheet = [&](std::int64_t count, std::int64_t step) {
      FftValues factors;
      factors.reserve(rows * count);
      const auto add_powers = [&](std::int64_t j) {
        for (std::int64_t k = 0; k < count; ++k) factors.push_back(roots[j * k * step]);
      };
      for (std::int64_t j = 0; j < job_.fine_factors; ++j) add_powers(j);
      for (std::int64_t j = 0; j < pass_.length; j += chunk_lines) add_powers(j);
      const std::int64_t unit = pass_.unit * step;
      Sheet sheet = sheet_of(FftForm::complex, std::ssize(factors), false, unit, unit * count, 0);
      sheet.offset = tables_.add(factors);
      return sheet;
    };
    const std::int64_t period = rows * pass_.done > max_plain_factors ? factor_period(pass_) : pass_.done;
    if (period == pass_.done) {
      job_.factors = add_sheet(period, 1);
    } else {
      job_.factors = add_sheet(divide_up(pass_.done, period), period);
      job_.factor_steps = add_sheet(period, 1);
    }
  }

  void add_rows() {
    const std::int64_t height = layout_.height;
    const std::int64_t breadth = layout_.breadth;
    // For a row, Bluestein's convolution is a filter between two chirps, all from the tables.
    if (pass_.padded != 0) pass_.filtered = pass_.input.chirped = pass_.output.chirped = true;
    job_.across = tables_.add_stages(breadth);
    add_row_twiddles();
    add_side(pass_.input, breadth, height, job_.input, job_.input_chirp);
    const std::int64_t output_run = pass_.filtered ? breadth : height;
    add_side(pass_.output, output_run, height * breadth / output_run, job_.output, job_.output_chirp);
    add_response(height, breadth);
    if (pass_.padded == 0) return;
    job_.input_chirp.offset = job_.output_chirp.offset = tables_.add(chirp_of(pass_.type, pass_.length));
    job_.response.offset = tables_.add(bluestein_response(pass_.type, pass_.length, pass_.padded));
  }

  /// For the way to the middle, and for a filter the way back.
  void add_row_twiddles() {
    const int width = width_of(pass_.type);
    const std::int64_t tile = job_.tile_lines;
    const std::int64_t lines = divide_up(layout_.breadth, width) * tile;
    const UnitRoots roots{pass_.type, pass_.on_chip()};
    const auto twiddle = [&](std::int64_t k, std::int64_t column) {
      return k < layout_.height && column < layout_.breadth ? roots[k * column] : 0;
    };
    std::vector<std::int64_t> frequencies(tile);
    for (std::int64_t k = 0; k < tile; ++k) frequencies[tables_.line_of(job_.down, k)] = k;
    job_.row_twiddles = tables_.add_lines(lines, [&](std::int64_t line, int lane) {
      return twiddle(frequencies[line % tile], line / tile * width + lane);
    });
    if (!pass_.filtered) return;
    tables_.add_lines(lines, [&](std::int64_t line, int lane) {
      return twiddle(line % tile / width * width + lane, line / tile * width + line % width);
    });
  }

  void add_tangle(FftSide& side, std::int32_t which) {
    side.count = pass_.length;
    job_.tangle = which;
    job_.spectrum = sheet_of(FftForm::complex, pass_.length + 1, false, 1, 1, pass_.length);
    const UnitRoots roots{pass_.type, 2 * pass_.length};
    const int width = width_of(pass_.type);
    job_.tangle_roots =
        tables_.add_lines(divide_up(pass_.length / 2, width), [&](std::int64_t line, int lane) {
          const std::complex<double> root = roots[std::min(line * width + lane + 1, pass_.length)];
          return std::complex{root.imag(), which == tangle_input ? root.real() : -root.real()};
        });
  }

  FftPass pass_;
  Layout layout_;
  Tables tables_;
  Job job_{};
};

/// Says what the kernel asks for ahead of a tile or a row: the lines of its columns, or one stretch of
/// memory.
void plan_fetch(Sheet& sheet, const Job& job, int width) {
  const std::int64_t stored = sheet.form == form_hermitian ? sheet.count / 2 + 1 : sheet.count;
  const bool has_rows = job.across.length > 0;
  std::int64_t lines = std::min<std::int64_t>(job.length, divide_up(stored, sheet.down));
  sheet.fetch_step = sheet.down * sheet.point_stride;
  if (has_rows || sheet.down * sheet.lanes == 1) {
    sheet.fetch_step = 2 * width;
    lines = divide_up(has_rows ? stored : lines * width, sheet.form == form_real ? 2 * width : width);
  }
  sheet.fetched = static_cast<std::int32_t>(lines);
}

/// Decides what bypasses the caches and what is asked for early, which is spread over all the butterflies.
void plan_traffic(Job& job, const FftPass& pass, const FftOperands& operands) {
  const int width = width_of(pass.type);
  const auto bytes = job.items * pass.length * static_cast<std::int64_t>(size_of(pass.type));
  if (bytes < min_fetched_bytes) return;
  const bool in_place = operands.input.buffer == operands.output.buffer;
  // Streaming pays for a large output that the kernel has not just read, if it writes whole cache lines.
  job.stream = bytes >= min_streamed_bytes && !in_place && job.tangle == tangle_none &&
               job.output.form == form_complex && job.output.down % (width / 2) == 0;
  Sheet& input = job.tangle == tangle_input ? job.spectrum : job.input;
  plan_fetch(input, job, width);
  if (!in_place && !job.stream) plan_fetch(job.output, job, width);

  const auto butterflies = [&](const Stages& stages, std::int64_t columns) {
    std::int64_t count = 0;
    for (int i = 0; i < stages.count; ++i) count += stages.stage[i].spans * stages.stage[i].stride;
    return count * divide_up(columns, width) * (pass.filtered || pass.padded != 0 ? 2 : 1);
  };
  const std::int64_t chances =
      butterflies(job.down, std::max(job.across.length, 1)) + butterflies(job.across, job.down.length);
  job.burst = static_cast<std::int32_t>(
      divide_up(std::max(input.fetched, job.output.fetched), std::max<std::int64_t>(chances, 1)));
}

}  // namespace

Sheet sheet_of(FftForm form, std::int64_t count, bool conjugate, std::int64_t lanes, std::int64_t run,
               std::int64_t length) {
  Sheet sheet{};
  sheet.point_stride = 2;
  sheet.lanes = lanes;
  sheet.down = run / lanes;
  sheet.jump = sheet.down * length;
  sheet.count = count;
  sheet.form = form == FftForm::real ? form_real : form == FftForm::hermitian ? form_hermitian : form_complex;
  sheet.sign = conjugate ? -1 : 1;
  return sheet;
}

void place(Sheet& sheet, const FftPlace& where) {
  const std::int64_t parts = sheet.form == form_real ? 1 : 2;
  sheet.offset = parts * where.offset;
  sheet.slab_stride = parts * where.slab_stride;
  sheet.point_stride = parts * where.point_stride;
  sheet.lane_stride = parts * where.lane_stride;
  // Dense lanes are as good as more points, and then a strip does not end with them.
  if (sheet.form != form_hermitian && sheet.point_stride == sheet.lanes * sheet.lane_stride) {
    sheet.point_stride = sheet.lane_stride;
    sheet.down *= sheet.lanes;
    sheet.jump *= sheet.lanes;
    sheet.count *= sheet.lanes;
    sheet.lanes = 1;
  }
}

FftLauncher prepare(const Device& device, const FftPass& pass, const Kernel& kernel) {
  const Layout layout = layout_of(device.info(), pass).value();
  const JobMaker maker{pass, layout};
  return [=, fixed = maker.job(), tables = maker.tables().values(device),
          orders = maker.tables().orders(device)](const Queue& queue, const FftOperands& operands) {
    Job job = fixed;
    place(job.input, job.tangle == tangle_input ? operands.output : operands.input);
    place(job.output, operands.output);
    if (job.tangle != tangle_none)
      place(job.spectrum, job.tangle == tangle_input ? operands.input : operands.output);
    if (pass.filtered) place(job.response, *operands.response);
    job.items = operands.slabs * pass.columns;

    plan_traffic(job, pass, operands);

    const auto launch = [&](auto scale) {
      queue.launch(
          kernel, {.grid = {divide_up(job.items, job.per_block)}, .shared_bytes = layout.shared_bytes}, job,
          operands.input.buffer, operands.output.buffer, pass.filtered ? operands.response->buffer : tables,
          pass.input.chirped || pass.output.chirped ? *operands.chirp : tables, tables, orders, scale);
    };
    pass.type == Type::c32 ? launch(static_cast<float>(pass.scale)) : launch(pass.scale);
  };
}

}  // namespace troika::kernels::fft_lines
