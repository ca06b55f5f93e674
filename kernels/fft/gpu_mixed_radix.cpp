// The host's side of mixed_radix.h: its tables, which of its two forms a pass gets, and its launches.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/gpu.hpp"
#include "kernels/fft/gpu_tile.hpp"
#include "kernels/fft/tables.hpp"
#include "troika/error.hpp"

namespace troika::kernels {
namespace {

/// From this many points in a launch, a pass is worth a compilation.
constexpr std::int64_t large_points = 1 << 20;

static_assert(fft_complex == static_cast<int>(FftForm::complex) &&
              fft_real == static_cast<int>(FftForm::real) &&
              fft_hermitian == static_cast<int>(FftForm::hermitian) &&
              fft_tangled == static_cast<int>(FftForm::tangled));

/// What TROIKA_FFT_SPECIALIZE asks for, if anything.
std::optional<bool> forced_to_specialize() {
  const char* const variable = std::getenv("TROIKA_FFT_SPECIALIZE");
  const std::string_view value = variable != nullptr ? variable : "";
  if (value.empty()) return std::nullopt;
  if (value == "always" || value == "never") return value == "always";
  throw Error{ErrorCode::invalid_argument,
              fmt::format("TROIKA_FFT_SPECIALIZE is '{}', but must be always or never", value)};
}

FftSlab slab_of(const FftPass& pass) {
  const auto in_lane = [&](std::int64_t columns) { return static_cast<std::uint64_t>(columns / pass.lanes); };
  const std::int64_t points = pass.columns / pass.lanes * pass.length;
  const auto access_of = [&](const FftSide& side) {
    const bool is_counted = side.form == FftForm::hermitian || side.count < points;
    return FftAccess{.form = static_cast<std::uint64_t>(side.form),
                     .run = in_lane(side.run),
                     .count = static_cast<std::uint64_t>(is_counted ? side.count : 0),
                     .conjugate = side.conjugate,
                     .chirped = side.chirped};
  };
  const FftSide response{.form = pass.folded != 0 ? FftForm::hermitian : FftForm::complex,
                         .run = pass.columns,
                         .count = pass.folded != 0 ? pass.folded : points};
  return {.columns = in_lane(pass.columns),
          .lanes = static_cast<std::uint64_t>(pass.lanes),
          .done = static_cast<std::uint64_t>(pass.done),
          .unit = in_lane(pass.unit),
          .input = access_of(pass.input),
          .output = access_of(pass.output),
          .response = access_of(response)};
}

/// The tile's tables one after another. Notes in `tile` where each starts.
FftValues tables_of(const FftPass& pass, FftTile& tile) {
  FftValues tables{pass.scale};
  const auto start_table = [&] {
    constexpr std::int64_t cache_line = 16;
    tables.resize(round_up(std::ssize(tables), cache_line));
    return static_cast<std::uint32_t>(tables.size());
  };
  const auto add_table = [&](const FftValues& values) {
    const std::uint32_t start = start_table();
    tables.insert(tables.end(), values.begin(), values.end());
    return start;
  };

  const UnitRoots roots{pass.type, tile.size};
  for (FftStage& stage : std::span{tile.stages, tile.stage_count}) {
    stage.twiddles = start_table();
    const std::int64_t done = stage.butterflies.value / stage.rest;
    for (std::int64_t r = 1; r < stage.radix.value; ++r) {
      for (std::int64_t m = 0; m < stage.rest; ++m) tables.push_back(roots[r * m * done]);
    }
  }
  if (pass.padded != 0) {
    tile.chirp = add_table(chirp_of(pass.type, pass.length));
    tile.chirp_response = add_table(bluestein_response(pass.type, pass.length, pass.padded));
  }
  if (pass.input.form == FftForm::tangled || pass.output.form == FftForm::tangled) {
    tile.tangle_roots = start_table();
    const UnitRoots half_turn{pass.type, 2 * pass.length};
    for (std::int64_t k = 0; k < pass.length; ++k) tables.push_back(half_turn[k]);
  }
  return tables;
}

/// A struct of numbers of one type, as its initialiser would list them.
template <typename Number, typename Struct>
std::string numbers_of(const Struct& values) {
  const auto numbers = std::bit_cast<std::array<Number, sizeof(Struct) / sizeof(Number)>>(values);
  return fmt::to_string(fmt::join(numbers, ","));
}

Kernel specialized_kernel(const FftGpu& gpu, const Device& device, const FftPass& pass,
                          const FftLayout& layout) {
  const FftTile& tile = layout.tile;
  const std::string numbers = numbers_of<std::uint64_t>(layout.slab) + "," + numbers_of<std::uint32_t>(tile);
  std::string visits;
  for (std::uint32_t index = 0; index < visit_count(&tile); ++index) {
    const std::uint32_t stage = visit_of(&tile, index).stage;
    visits += fmt::format("VISIT({},{},{})", index, stage, tile.stages[stage].radix.value);
  }
  return gpu.specialized_kernel(device, {{"F64", pass.type == Type::c64},
                                         {"THREADS", tile.threads},
                                         {"BLOCKS", resident_blocks(gpu.limits(device.info()), pass, tile)},
                                         {.name = "FFT_LAYOUT", .text = numbers},
                                         {.name = "FFT_VISITS", .text = visits}});
}

FftStrides strides_of(const FftPlace& place) {
  return {place.offset, place.slab_stride, place.point_stride, place.lane_stride};
}

/// `first` is the general form's first argument.
template <typename... First>
FftLauncher launcher_of(const Kernel& kernel, const FftPass& pass, const FftTile& tile, const Buffer& tables,
                        const Buffer& roots, const First&... first) {
  const Launch shape{.block = {tile.threads},
                     .shared_bytes = static_cast<std::size_t>(tile_bytes(pass.type, tile))};
  return [=, slab_columns = pass.columns, tile_columns = tile.columns](const Queue& queue,
                                                                       const FftOperands& operands) {
    const std::int64_t columns = operands.slabs * slab_columns;
    const FftPlaces places{.columns = static_cast<std::uint64_t>(columns),
                           .input = strides_of(operands.input),
                           .output = strides_of(operands.output),
                           .response = operands.response ? strides_of(*operands.response) : FftStrides{}};
    Launch launch = shape;
    launch.grid = {divide_up(columns, tile_columns)};
    queue.launch(kernel, launch, first..., places, operands.input.buffer, operands.output.buffer,
                 operands.response ? operands.response->buffer : tables, operands.chirp.value_or(tables),
                 tables, roots);
  };
}

FftLauncher launcher_in_form(const FftGpu& gpu, const Device& device, FftPass pass, bool specialized) {
  if (specialized) pass = specialized_pass(pass);
  const FftBlockLimits limits = gpu.limits(device.info());
  const bool is_opencl = device.backend() == Backend::opencl;
  FftLayout layout{slab_of(pass),
                   specialized ? specialized_tile(limits, pass) : general_tile(limits, pass, is_opencl)};
  const Buffer tables = table_of(device, pass.type, tables_of(pass, layout.tile));
  const SplitRoots roots =
      pass.done > 1 ? split_roots(device, pass.type, pass.done * pass.length) : SplitRoots{tables, 0};
  layout.tile.low_bits = roots.low_bits;

  const auto launcher = [&](const Kernel& kernel, const auto&... first) {
    return launcher_of(kernel, pass, layout.tile, tables, roots.table, first...);
  };
  if (specialized) return launcher(specialized_kernel(gpu, device, pass, layout));
  const Kernel kernel = gpu.general_kernel(device, pass.type);
  return is_opencl ? launcher(kernel, Buffer{device, std::span{&layout, 1}}) : launcher(kernel, layout);
}

}  // namespace

std::optional<double> mixed_radix_cost(const FftGpu& gpu, const DeviceInfo& device, const FftPass& pass) {
  const FftBlockLimits limits = gpu.limits(device);
  // The padding must fit even where it is not needed, in case there is no compiler.
  const std::optional<double> cost = tile_cost(limits, pass);
  if (!cost || pass.slabs * pass.columns * pass.length < large_points) return cost;
  const FftPass specialized = specialized_pass(pass);
  return specialized.padded == pass.padded ? cost : tile_cost(limits, specialized);
}

FftLauncher mixed_radix_launcher(const FftGpu& gpu, const Device& device, const FftPass& pass) {
  if (const std::optional<bool> forced = forced_to_specialize())
    return launcher_in_form(gpu, device, pass, *forced);
  if (pass.slabs * pass.columns * pass.on_chip() >= large_points) {
    try {
      return launcher_in_form(gpu, device, pass, true);
    } catch (const Error& error) {
      // Without NVRTC the general form does the same work, more slowly.
      if (error.code() != ErrorCode::unavailable) throw;
    }
  }
  return launcher_in_form(gpu, device, pass, false);
}

}  // namespace troika::kernels
