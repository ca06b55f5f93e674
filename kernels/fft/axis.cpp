#include "kernels/fft/axis.hpp"

#include <algorithm>
#include <utility>

#include "kernels/common/version.hpp"
#include "kernels/fft/tables.hpp"
#include "troika/copy.hpp"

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

FftPlace from_slab(FftPlace place, std::int64_t slab) {
  place.offset += slab * place.slab_stride;
  return place;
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

std::optional<AxisTransform> AxisTransform::plan(const Device& device, const FftTask& task) {
  const bool from_real = task.input.form == FftForm::real;
  const bool to_real = task.output.form == FftForm::real;
  if (from_real == to_real || task.lanes > 1 || task.length % 2 != 0) {
    std::optional<FftRoute> route = find_route(device.info(), version_of(device), task);
    if (!route) return std::nullopt;
    return AxisTransform{device, task, std::move(*route)};
  }

  FftTask half = complex_task(task.type, task.slabs, task.length / 2, 1);
  half.input.conjugate = half.output.conjugate = to_real;
  half.scale = task.scale;
  FftTask tangled = half;
  (from_real ? tangled.output : tangled.input).form = FftForm::tangled;

  std::optional<FftRoute> fused = find_route(device.info(), version_of(device), tangled);
  std::optional<FftRoute> apart = find_route(device.info(), version_of(device), half);
  if (!apart) return std::nullopt;
  const bool fuses = fused && fused->cost <= apart->cost + Tangler::cost * static_cast<double>(half.length);
  AxisTransform transform{device, half, std::move(fuses ? *fused : *apart)};
  transform.pairs_ = from_real ? Pairs::input : Pairs::output;
  if (!fuses) transform.tangler_.emplace(device, half.type, half.length, to_real);
  return transform;
}

AxisTransform::AxisTransform(const Device& device, const FftTask& task, FftRoute route)
    : slabs_{task.slabs}, route_{std::move(route)} {
  for (const FftPass& pass : route_.passes) launchers_.push_back(version_of(device).prepare(device, pass));
  if (route_.points != task.length) chirp_ = make_chirp(device, task, route_.points);
}

/// The response is as bluestein_response defines it. At these lengths the device computes it, on a queue of
/// its own so that no queue of the user's is waited for.
AxisTransform::Chirp AxisTransform::make_chirp(const Device& device, const FftTask& task,
                                               std::int64_t padded) {
  const std::int64_t length = task.length;
  const Array chirp{chirp_table(device, task.type, length), task.type, {length}};
  const Array response{device, task.type, {padded}};
  const Queue queue{device};
  fill(queue, 0, response.sliced(0, length - 1, padded - length + 1));
  copy(queue, chirp, response.sliced(0, 0, length));
  copy(queue, chirp.sliced(0, 1, length).flipped(0), response.sliced(0, padded - length + 1, padded));

  FftTask spectrum = complex_task(task.type, 1, padded, 1);
  spectrum.input.conjugate = true;
  spectrum.scale = 1 / static_cast<double>(padded);
  const FftPlace place{.buffer = response.buffer(), .slab_stride = padded};
  plan(device, spectrum).value()(queue, place, place, true);
  queue.finish();
  return {chirp.buffer(), response.buffer()};
}

void AxisTransform::operator()(const Queue& queue, FftPlace input, FftPlace output, bool in_place,
                               const std::optional<FftPlace>& response) const {
  if (pairs_ == Pairs::input) input = as_pairs(input);
  if (pairs_ == Pairs::output) output = as_pairs(output);
  if (tangler_ && pairs_ == Pairs::output) {
    (*tangler_)(queue, slabs_, input, output);
    input = output;
    in_place = true;
  }
  run_passes(queue, input, output, in_place,
             chirp_ ? FftPlace{.buffer = chirp_->response, .lane_stride = 0} : response);
  if (tangler_ && pairs_ == Pairs::input) (*tangler_)(queue, slabs_, output, output);
}

/// Stockham's passes alternate between the output and scratch. The last may stay in place, so the first one
/// picks the output whenever that is not also its input.
bool AxisTransform::writes_output(std::size_t pass, bool in_place) const noexcept {
  return pass + 1 >= launchers_.size() ||
         (route_.order == FftRoute::Order::stockham && (pass % 2 == 0) != in_place);
}

void AxisTransform::run_passes(const Queue& queue, const FftPlace& input, const FftPlace& output,
                               bool in_place, const std::optional<FftPlace>& response) const {
  const std::size_t count = launchers_.size();
  if (count == 1) return launchers_[0](queue, {slabs_, input, output, response});

  const FftPass& first = route_.passes.front();
  const std::size_t bytes = workspace_bytes(in_place);
  const FftPlace scratch{.buffer = bytes > 0 ? queue.scratch(bytes) : output.buffer,
                         .slab_stride = route_.points * first.lanes,
                         .point_stride = first.lanes};

  for (std::int64_t slab = 0; slab < slabs_; slab += first.slabs) {
    FftOperands operands{
        .slabs = std::min(first.slabs, slabs_ - slab), .input = scratch, .output = from_slab(input, slab)};
    if (response) operands.response = from_slab(*response, slab);
    if (chirp_) operands.chirp = chirp_->values;
    for (std::size_t pass = 0; pass < count; ++pass) {
      operands.input =
          std::exchange(operands.output, writes_output(pass, in_place) ? from_slab(output, slab) : scratch);
      launchers_[pass](queue, operands);
    }
  }
}

int AxisTransform::passes() const noexcept {
  return static_cast<int>(launchers_.size()) + (tangler_ ? 1 : 0);
}

std::size_t AxisTransform::workspace_bytes(bool in_place) const noexcept {
  if (writes_output(0, in_place) && writes_output(1, in_place)) return 0;
  const FftPass& first = route_.passes.front();
  return first.slabs * route_.points * first.lanes * size_of(first.type);
}

std::size_t AxisTransform::table_bytes() const noexcept {
  return chirp_ ? chirp_->values.size() + chirp_->response.size() : 0;
}

}  // namespace troika::kernels
