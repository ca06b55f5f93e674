#include <fftw3.h>
#include <oneapi/tbb/parallel_for.h>

#include <memory>
#include <stdexcept>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

/// Seconds, after which the planner settles for the best that it has.
constexpr double planning_limit = 20;

/// FFTW's names in one precision.
#define TROIKA_FFTW_API(Name, RealType, prefix)                           \
  struct Name {                                                           \
    using Real = RealType;                                                \
    using Complex = prefix##_complex;                                     \
    static constexpr auto init_threads = prefix##_init_threads;           \
    static constexpr auto set_threads = prefix##_plan_with_nthreads;      \
    static constexpr auto set_timelimit = prefix##_set_timelimit;         \
    static constexpr auto plan_complex = prefix##_plan_many_dft;          \
    static constexpr auto plan_real = prefix##_plan_many_dft_r2c;         \
    static constexpr auto plan_real_inverse = prefix##_plan_many_dft_c2r; \
    static constexpr auto execute = prefix##_execute;                     \
    static constexpr auto destroy = prefix##_destroy_plan;                \
  }
TROIKA_FFTW_API(Single, float, fftwf);
TROIKA_FFTW_API(Double, double, fftw);

/// An inverse is unscaled, and a real one spoils its input.
template <typename Api>
Call plan_in(const Array& input, const Array& output, bool inverse, int threads, unsigned effort) {
  static const bool has_threads = Api::init_threads() != 0;
  if (!has_threads) throw std::runtime_error{"FFTW cannot start its threads"};
  Api::set_threads(threads);
  Api::set_timelimit(planning_limit);

  using Real = typename Api::Real;
  using Complex = typename Api::Complex;
  const FftSizes size{inverse ? Operands{{output}, input} : Operands{{input}, output}};
  const auto rank = static_cast<int>(size.lengths.size());
  const auto make = [&](auto planner, auto* from, auto* to, auto... sign) {
    return planner(rank, size.lengths.data(), size.batch, from, nullptr, 1, inverse ? size.bins : size.points,
                   to, nullptr, 1, inverse ? size.points : size.bins, sign..., effort);
  };
  auto* const made =
      is_complex(size.type) ? make(Api::plan_complex, host_data<Complex>(input), host_data<Complex>(output),
                                   inverse ? FFTW_BACKWARD : FFTW_FORWARD)
      : inverse             ? make(Api::plan_real_inverse, host_data<Complex>(input), host_data<Real>(output))
                            : make(Api::plan_real, host_data<Real>(input), host_data<Complex>(output));
  if (made == nullptr) throw std::runtime_error{"FFTW found no plan"};
  return [plan = std::shared_ptr<std::remove_pointer_t<decltype(made)>>{made, Api::destroy}] {
    Api::execute(plan.get());
  };
}

Call plan(const Array& input, const Array& output, bool inverse, int threads, unsigned effort) {
  const auto planner = real_type(input.type()) == Type::f32 ? plan_in<Single> : plan_in<Double>;
  return planner(input, output, inverse, threads, effort);
}

/// Scales as well, which FFTW's inverse does not.
void multiply(float* __restrict spectrum, const float* __restrict response, int points) {
  const float scale = 1 / static_cast<float>(points);
  for (int i = 0; i < 2 * points; i += 2) {
    const float real = scale * spectrum[i];
    const float imaginary = scale * spectrum[i + 1];
    spectrum[i] = real * response[i] - imaginary * response[i + 1];
    spectrum[i + 1] = real * response[i + 1] + imaginary * response[i];
  }
}

Call call_on(int threads, const Operands& operands) {
  Call forward = plan(operands.inputs[0], operands.output, false, threads, FFTW_MEASURE);
  const FftSizes size{operands};
  if (!size.is_filter) return forward;
  return [=, spectra = host_data(operands.output), response = host_data(operands.inputs[1]),
          inverse = plan(operands.output, operands.output, true, threads, FFTW_MEASURE)] {
    forward();
    tbb::parallel_for(std::int64_t{0}, std::int64_t{size.batch}, [&](std::int64_t row) {
      multiply(spectra + 2 * row * size.points, response, size.points);
    });
    inverse();
  };
}

Call prepare(const Queue& queue, const Operands& operands) {
  // Measuring overwrites the arrays, and the input is shared with the other implementations.
  const Buffer& input = operands.inputs[0].buffer();
  const Buffer kept{queue.device(), input.size()};
  queue.copy(input, kept);
  queue.finish();
  std::vector<Call> calls{call_on(queue.device().info().units, operands)};
  // FFTW_MEASURE uses the threads it is given, even where waking them costs more than they save.
  if (operands.output.size() <= 1 << 18) calls.push_back(call_on(1, operands));
  queue.copy(kept, input);
  queue.finish();
  return fastest(queue, calls);
}

/// Its estimated plan is the same on every run, as a measured one is not.
void transform_once(const Array& input, const Array& output, bool inverse) {
  plan(input, output, inverse, 1, FFTW_ESTIMATE)();
}

std::string describe() { return fftwf_version; }

const Registration registration{Peer{"fft", "fftw", Backend::cpu, prepare, describe}};
const Registration yardstick{FftYardstick{transform_once}};

}  // namespace
}  // namespace troika::bench
