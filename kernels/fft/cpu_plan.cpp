#include "kernels/fft/cpu_plan.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/cpu_tables.hpp"

namespace troika::kernels::fft_lines {
namespace {

/// Less data than this is taken to be in a core's own cache.
constexpr std::int64_t min_fetched_bytes = 512 << 10;
constexpr std::int64_t min_streamed_bytes = 8 << 20;

/// A sheet as it is for dense data, until `place` says where that lies.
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

/// Everything in a Job that is the same for all launches of a pass, and its tables.
class JobMaker {
 public:
  JobMaker(const FftPass& pass, const Layout& layout)
      : pass_{pass}, layout_{layout}, tables_{pass.type, std::max(layout.height, layout.breadth)} {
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
  /// For columns of `length` points. `run` is the response's.
  void add_sheets(std::int64_t length, std::int64_t response_length, std::int64_t response_run) {
    const auto add = [&](const FftSide& side, std::int64_t rows, Sheet& data, Sheet& chirp) {
      data = sheet_of(side.form, side.count, side.conjugate, pass_.lanes, side.run, rows);
      chirp = sheet_of(FftForm::complex, side.count, false, pass_.lanes, side.run, rows);
      const std::int64_t stored = side.form == FftForm::hermitian ? side.count / 2 + 1 : side.count;
      data.fetched = static_cast<std::int32_t>(std::min(rows, divide_up(stored, data.down)));
    };
    add(pass_.input, length, job_.input, job_.input_chirp);
    add(pass_.output, pass_.filtered ? length : response_length, job_.output, job_.output_chirp);
    job_.response = sheet_of(pass_.folded != 0 ? FftForm::hermitian : FftForm::complex,
                             pass_.folded != 0 ? pass_.folded : response_run / pass_.lanes * response_length,
                             true, pass_.lanes, response_run, response_length);
  }

  void add_columns() {
    add_sheets(pass_.length, pass_.length, pass_.columns);
    if (pass_.done > 1) add_factors();
    if (pass_.padded == 0) return;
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
    FftValues factors;
    factors.reserve((job_.fine_factors + divide_up(pass_.length, chunk_lines)) * pass_.done);
    const auto add_powers = [&](std::int64_t j) {
      for (std::int64_t k = 0; k < pass_.done; ++k) factors.push_back(roots[j * k]);
    };
    for (std::int64_t j = 0; j < job_.fine_factors; ++j) add_powers(j);
    for (std::int64_t j = 0; j < pass_.length; j += chunk_lines) add_powers(j);
    job_.factors =
        sheet_of(FftForm::complex, std::ssize(factors), false, pass_.unit, pass_.unit * pass_.done, 0);
    job_.factors.offset = tables_.add(factors);
  }

  void add_rows() {
    const std::int64_t height = layout_.height;
    const std::int64_t breadth = layout_.breadth;
    const int width = width_of(pass_.type);
    job_.across = tables_.add_stages(breadth);
    std::vector<std::int64_t> frequencies(job_.tile_lines);
    for (std::int64_t k = 0; k < height; ++k) frequencies[tables_.line_of(job_.down, k)] = k;
    const UnitRoots roots{pass_.type, height * breadth};
    job_.row_twiddles =
        tables_.add_lines(divide_up(breadth, width) * job_.tile_lines, [&](std::int64_t line, int lane) {
          const std::int64_t column = line / job_.tile_lines * width + lane;
          return column < breadth ? roots[frequencies[line % job_.tile_lines] * column] : 0;
        });

    // For a row, Bluestein's convolution is a filter between two chirps, all from the tables.
    if (pass_.padded != 0) pass_.filtered = pass_.input.chirped = pass_.output.chirped = true;
    pass_.input.run = breadth;
    pass_.output.run = pass_.filtered ? breadth : height;
    add_sheets(height, breadth, height);
    if (pass_.padded == 0) return;
    job_.input_chirp.offset = job_.output_chirp.offset = tables_.add(chirp_of(pass_.type, pass_.length));
    job_.response.offset = tables_.add(bluestein_response(pass_.type, pass_.length, pass_.padded));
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

/// Decides what is fetched early and what bypasses the caches.
void plan_traffic(Job& job, const FftPass& pass, const FftOperands& operands) {
  const auto bytes =
      operands.slabs * pass.columns * pass.length * static_cast<std::int64_t>(size_of(pass.type));
  const bool in_place = operands.input.buffer == operands.output.buffer;
  job.stream = bytes >= min_streamed_bytes && !in_place && job.tangle == tangle_none &&
               job.output.form == form_complex && job.output.down % (width_of(pass.type) / 2) == 0;
  if (bytes < min_fetched_bytes || job.tangle == tangle_input) job.input.fetched = 0;
  if (bytes < min_fetched_bytes || job.tangle == tangle_input || in_place || job.stream)
    job.output.fetched = 0;
  job.burst = 4;
}

}  // namespace

FftLauncher prepare(const Device& device, const FftPass& pass, const Kernel& kernel) {
  const Layout layout = layout_of(device.info(), pass).value();
  const JobMaker maker{pass, layout};
  return [=, units = device.info().units, fixed = maker.job(), tables = maker.tables().values(device),
          orders = maker.tables().orders(device)](const Queue& queue, const FftOperands& operands) {
    Job job = fixed;
    place(job.input, job.tangle == tangle_input ? operands.output : operands.input);
    place(job.output, operands.output);
    if (job.tangle != tangle_none)
      place(job.spectrum, job.tangle == tangle_input ? operands.input : operands.output);
    if (pass.filtered) place(job.response, *operands.response);
    job.items = operands.slabs * pass.columns;
    job.per_block = items_per_block(units, pass, layout, job.items);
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
