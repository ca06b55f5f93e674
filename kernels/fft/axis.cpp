#include "kernels/fft/axis.hpp"

#include <algorithm>
#include <utility>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/version.hpp"
#include "kernels/fft/reproducible/passes.hpp"

namespace troika::kernels {
namespace {

const FftVersion& version_of(const Device& device) {
  return *version_for(device.info(), &fft_cuda, &fft_opencl_gpu, &fft_opencl_cpu, &fft_cpu);
}

FftPlace as_pairs(FftPlace reals) {
  reals.offset /= 2;
  reals.slab_stride /= 2;
  return reals;
}

FftPlace starting_at(FftPlace place, std::int64_t slab, std::int64_t lane) {
  place.offset += slab * place.slab_stride + lane * place.lane_stride;
  return place;
}

/// The lanes in each of the fewest even groups of at most `most`: whole cache lines, if that can be.
std::int64_t group_of(std::int64_t lanes, std::int64_t most) {
  constexpr std::int64_t cache_line = 16;
  const std::int64_t even = divide_up(lanes, divide_up(lanes, most));
  return round_up(even, cache_line) <= most ? round_up(even, cache_line) : even;
}

std::vector<FftPass> with_lanes(std::vector<FftPass> passes, std::int64_t lanes) {
  for (FftPass& pass : passes) {
    for (std::int64_t* multiple : {&pass.columns, &pass.input.run, &pass.output.run, &pass.unit}) {
      *multiple = *multiple / pass.lanes * lanes;
    }
    pass.lanes = lanes;
  }
  return passes;
}

std::vector<FftLauncher> launchers_of(const Device& device, const std::vector<FftPass>& passes) {
  std::vector<FftLauncher> launchers;
  launchers.reserve(passes.size());
  for (const FftPass& pass : passes) {
    launchers.push_back(pass.reproducible ? fft_reproducible::prepare(device, pass)
                                          : version_of(device).prepare(device, pass));
  }
  return launchers;
}

FftPairLauncher pair_launcher_of(const Device& device, const FftRoute& route) {
  const auto prepare = version_of(device).prepare_pair;
  if (prepare == nullptr || route.order != FftRoute::Order::stockham || route.passes.size() != 2 ||
      route.passes.front().reproducible) {
    return {};
  }
  return prepare(device, route.passes.front(), route.passes.back());
}

ChirpTables chirp_tables(const Device& device, const FftTask& task, std::int64_t padded) {
  FftTask spectrum = complex_task(task.type, 1, padded, 1);
  spectrum.scale = 1 / static_cast<double>(padded);
  spectrum.reproducible = task.reproducible;
  const AxisTransform transform = AxisTransform::plan(device, spectrum, {.plain = padded}).value();
  return {device, task, padded, [&](const Queue& queue, const Buffer& input, const Buffer& output) {
            // The first pass writes the output, so the input is free by the time that workspace is needed.
            transform(queue, {.buffer = input, .slab_stride = padded},
                      {.buffer = output, .slab_stride = padded}, false, {input, task.type, {padded}});
          }};
}

}  // namespace

FftTask complex_task(Type type, std::int64_t slabs, std::int64_t length, std::int64_t lanes) {
  const FftSide side{.run = lanes, .count = length};
  return {.type = type,
          .length = length,
          .slabs = slabs,
          .columns = lanes,
          .lanes = lanes,
          .input = side,
          .output = side,
          .unit = lanes};
}

std::optional<AxisTransform> AxisTransform::plan(const Device& device, const FftTask& task,
                                                 const FftRoom& room) {
  if (task.reproducible) {
    return AxisTransform{device, task, fft_reproducible::route_of(device.info(), task, room), room};
  }
  const bool from_real = task.input.form == FftForm::real;
  const bool to_real = task.output.form == FftForm::real;
  if (from_real == to_real || task.lanes > 1 || task.length % 2 != 0) {
    std::optional<FftRoute> route = find_route(device.info(), version_of(device), task, room);
    if (!route) return std::nullopt;
    return AxisTransform{device, task, std::move(*route), room};
  }

  FftTask half = complex_task(task.type, task.slabs, task.length / 2, 1);
  half.input.conjugate = half.output.conjugate = to_real;
  half.scale = task.scale;
  FftTask tangled = half;
  (from_real ? tangled.output : tangled.input).form = FftForm::tangled;

  std::optional<FftRoute> fused = find_route(device.info(), version_of(device), tangled, room);
  std::optional<FftRoute> apart = find_route(device.info(), version_of(device), half, room);
  if (!apart) return std::nullopt;
  const bool fuses = fused && fused->cost <= apart->cost + Tangler::cost * static_cast<double>(half.length);
  AxisTransform transform{device, half, std::move(fuses ? *fused : *apart), room};
  transform.pairs_ = from_real ? Pairs::input : Pairs::output;
  if (!fuses) transform.tangler_.emplace(device, half.type, half.length, to_real);
  return transform;
}

AxisTransform::AxisTransform(const Device& device, const FftTask& task, FftRoute route, const FftRoom& room)
    : slabs_{task.slabs}, lanes_{task.lanes}, route_{std::move(route)} {
  const bool is_padded = route_.points != task.length;
  if (const std::int64_t most = is_padded ? room.padded : room.plain; workspace_size(room.in_place) > most) {
    const std::int64_t group =
        group_of(lanes_, std::max<std::int64_t>(most / (route_.points * route_.scratch_arrays), 1));
    route_.passes = with_lanes(route_.passes, group);
    if (lanes_ % group != 0)
      last_launchers_ = launchers_of(device, with_lanes(route_.passes, lanes_ % group));
  }
  launchers_ = launchers_of(device, route_.passes);
  pair_launcher_ = pair_launcher_of(device, route_);
  if (is_padded) chirp_ = chirp_tables(device, task, route_.points);
}

void AxisTransform::operator()(const Queue& queue, FftPlace input, FftPlace output, bool in_place,
                               const Array& workspace, const std::optional<FftPlace>& response) const {
  if (pairs_ == Pairs::input) input = as_pairs(input);
  if (pairs_ == Pairs::output) output = as_pairs(output);
  if (tangler_ && pairs_ == Pairs::output) {
    (*tangler_)(queue, slabs_, input, output);
    input = output;
    in_place = true;
  }
  if (launchers_.size() == 1) {
    launchers_[0](queue, {slabs_, input, output, response});
  } else if (chirp_) {
    chirp_->precede(queue);
    run_passes(queue, {slabs_, input, output, FftPlace{.buffer = chirp_->response(), .lane_stride = 0}},
               in_place, workspace);
  } else {
    run_passes(queue, {slabs_, input, output, response}, in_place, workspace);
  }
  if (tangler_ && pairs_ == Pairs::input) (*tangler_)(queue, slabs_, output, output);
}

/// Stockham's passes alternate between the output and scratch. The last may stay in place, so the first one
/// picks the output whenever that is not also its input.
bool AxisTransform::writes_output(std::size_t pass, bool in_place) const noexcept {
  return pass + 1 >= route_.passes.size() ||
         (route_.order == FftRoute::Order::stockham && (pass % 2 == 0) != in_place);
}

void AxisTransform::run_passes(const Queue& queue, const FftOperands& whole, bool in_place,
                               const Array& workspace) const {
  const FftPass& first = route_.passes.front();
  for (std::int64_t lane = 0; lane < lanes_; lane += first.lanes) {
    const std::int64_t lanes = std::min(first.lanes, lanes_ - lane);
    const std::vector<FftLauncher>& launchers = lanes == first.lanes ? launchers_ : last_launchers_;
    const auto scratch = [&](std::size_t pass) {
      const auto array = static_cast<std::int64_t>(pass) % route_.scratch_arrays;
      return starting_at({workspace.buffer(), workspace.offset(), route_.points * lanes, lanes},
                         array * first.slabs, 0);
    };
    for (std::int64_t slab = 0; slab < whole.slabs; slab += first.slabs) {
      const FftPlace output = starting_at(whole.output, slab, lane);
      const FftPlace input = starting_at(whole.input, slab, lane);
      const auto target_of = [&](std::size_t pass) {
        return writes_output(pass, in_place) ? output : scratch(pass);
      };
      const std::int64_t slabs = std::min(first.slabs, whole.slabs - slab);
      if (pair_launcher_ && pair_launcher_(queue, {slabs, input, output}, target_of(0))) continue;

      FftOperands operands{.slabs = slabs, .input = output, .output = input};
      if (whole.response) operands.response = starting_at(*whole.response, slab, lane);
      for (std::size_t pass = 0; pass < launchers.size(); ++pass) {
        operands.input = std::exchange(operands.output, target_of(pass));
        if (chirp_) operands.chirp = pass == 0 ? chirp_->input_chirp() : chirp_->output_chirp();
        launchers[pass](queue, operands);
      }
    }
  }
}

int AxisTransform::passes() const noexcept {
  return static_cast<int>(launchers_.size()) + (tangler_ ? 1 : 0);
}

std::int64_t AxisTransform::workspace_size(bool in_place) const noexcept {
  in_place = in_place || may_work_in_input();
  if (writes_output(0, in_place) && writes_output(1, in_place)) return 0;
  const FftPass& first = route_.passes.front();
  return route_.scratch_arrays * first.slabs * route_.points * first.lanes;
}

std::size_t AxisTransform::table_bytes() const noexcept {
  std::size_t bytes = chirp_ ? chirp_->bytes() : 0;
  for (const FftPass& pass : route_.passes) {
    if (pass.reproducible)
      bytes += (last_launchers_.empty() ? 1 : 2) * pass.done * pass.length * size_of(pass.type);
  }
  return bytes;
}

}  // namespace troika::kernels
