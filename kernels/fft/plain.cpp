// A pass, step by step as pass.hpp defines it, for the CPU backend.
#include <array>
#include <complex>
#include <numbers>

#include "kernels/common/programs.hpp"
#include "kernels/fft/factors.hpp"
#include "kernels/fft/pass.hpp"
#include "kernels/fft/tables.hpp"

namespace troika::kernels {
namespace {

using C = std::complex<double>;
using I = std::int64_t;

struct Strides4 {
  I offset, slab, point, lane;
};
struct Job {
  FftPass pass;
  Strides4 input, output, response;
};

C root(I k, I n) {
  return C{std::polar(1.0L, -2 * std::numbers::pi_v<long double> * static_cast<long double>(k % n) /
                                static_cast<long double>(n))};
}

FftValues dft(const FftValues& x, const C* roots, I step = 1) {
  const I n = std::ssize(x);
  if (n == 1) return x;
  I radix = 2;
  while (n % radix != 0) ++radix;
  FftValues y(n);
  FftValues part(n / radix);
  for (I r = 0; r < radix; ++r) {
    for (I j = 0; j < n / radix; ++j) part[j] = x[r + j * radix];
    const FftValues z = dft(part, roots, step * radix);
    for (I k = 0; k < n; ++k) y[k] += z[k % (n / radix)] * roots[r * k % n * step];
  }
  return y;
}

template <typename Real>
void run(const Block& block, const Job& job, const Real* input, Real* output, const Real* response,
         const Real* chirp, const C* roots, const C* chip_chirp, const C* chip_response) {
  const FftPass& p = job.pass;
  const I n = p.length;
  const I slab = block.index.x / p.columns;
  const I c = block.index.x % p.columns;
  const auto at = [&](const Strides4& s, I e) {
    return s.offset + slab * s.slab + e * s.point + c % p.lanes * s.lane;
  };
  const auto point = [&](const FftSide& side, I j) {
    return (c / side.run * side.run * n + c % side.run + j * side.run) / p.lanes;
  };
  const auto get = [](const Real* data, I i) { return C{data[2 * i], data[2 * i + 1]}; };
  const auto fold = [&](const Real* data, const Strides4& s, I e, I count) {
    if (e == 0 || 2 * e == count) return C{get(data, at(s, e)).real()};
    return 2 * e < count ? get(data, at(s, e)) : std::conj(get(data, at(s, count - e)));
  };
  const auto transform = [&](FftValues x) {
    if (p.padded == 0) return dft(x, roots);
    for (I j = 0; j < n; ++j) x[j] *= chip_chirp[j];
    x.resize(p.padded);
    x = dft(x, roots);
    for (I j = 0; j < p.padded; ++j) x[j] = std::conj(x[j] * chip_response[j]);
    x = dft(x, roots);
    x.resize(n);
    for (I j = 0; j < n; ++j) x[j] = std::conj(x[j]) * chip_chirp[j];
    return x;
  };

  FftValues x(n);
  for (I j = 0; j < n; ++j) {
    const I e = point(p.input, j);
    if (e >= p.input.count) continue;
    if (p.input.form == FftForm::complex) x[j] = get(input, at(job.input, e));
    if (p.input.form == FftForm::real) x[j] = input[at(job.input, e)];
    if (p.input.form == FftForm::hermitian) x[j] = fold(input, job.input, e, p.input.count);
    if (p.input.form == FftForm::tangled) {
      const C a = fold(input, job.input, j, 2 * n);
      const C b = std::conj(fold(input, job.input, n - j, 2 * n));
      x[j] = a + b + C{0, 1} * std::conj(root(j, 2 * n)) * (a - b);
    }
    if (p.input.conjugate) x[j] = std::conj(x[j]);
    if (p.input.chirped) x[j] *= get(chirp, e);
    if (p.done > 1) x[j] *= root(j * (c / p.unit % p.done), p.done * n);
  }
  x = transform(x);
  if (p.filtered) {
    for (I j = 0; j < n; ++j) {
      const I k = c / p.lanes + j * p.columns / p.lanes;
      x[j] = std::conj(
          x[j] * (p.folded ? fold(response, job.response, k, p.folded) : get(response, at(job.response, k))));
    }
    x = transform(x);
  }
  const bool tangled = p.output.form == FftForm::tangled;
  for (I j = 0; j < n + tangled; ++j) {
    const I e = tangled ? j : point(p.output, j);
    if (!tangled && e >= p.output.count) continue;
    C value = x[j % n];
    if (p.output.chirped) value = std::conj(value) * get(chirp, e);
    if (tangled) {
      const C b = std::conj(x[(n - j) % n]);
      value = (value + b - C{0, 1} * root(j, 2 * n) * (value - b)) / 2.0;
    }
    value *= p.scale;
    if (p.output.conjugate) value = std::conj(value);
    const I i = at(job.output, e);
    if (p.output.form == FftForm::real) {
      output[i] = static_cast<Real>(value.real());
    } else {
      output[2 * i] = static_cast<Real>(value.real());
      output[2 * i + 1] = static_cast<Real>(value.imag() + 0.0);
    }
  }
}

std::optional<double> plain_cost(const DeviceInfo& /*device*/, const FftPass& pass) {
  const char* const limit = std::getenv("FFT_CHIP");
  if (pass.on_chip() > (limit ? std::atoi(limit) : 2048)) return std::nullopt;
  return 1 + 0.1 * static_cast<double>(pass.on_chip()) / static_cast<double>(pass.length);
}

FftLauncher plain_prepare(const Device& device, const FftPass& pass) {
  const Kernel kernel = pass.type == Type::c32 ? cpu_kernel(device, "fft_plain_f32", run<float>)
                                               : cpu_kernel(device, "fft_plain_f64", run<double>);
  FftValues roots;
  for (I k = 0; k < pass.on_chip(); ++k) roots.push_back(root(k, pass.on_chip()));
  const std::array tables{
      table_of(device, Type::c64, roots), chirp_table(device, Type::c64, pass.length),
      table_of(device, Type::c64,
               pass.padded ? bluestein_response(pass.type, pass.length, pass.padded) : FftValues{})};
  return [=](const Queue& queue, const FftOperands& o) {
    const auto strides = [](const FftPlace& p) {
      return Strides4{p.offset, p.slab_stride, p.point_stride, p.lane_stride};
    };
    const FftPlace response = o.response.value_or(o.input);
    queue.launch(kernel, {.grid = {o.slabs * pass.columns}},
                 Job{pass, strides(o.input), strides(o.output), strides(response)}, o.input.buffer,
                 o.output.buffer, response.buffer, o.chirp.value_or(tables[0]), tables[0], tables[1],
                 tables[2]);
  };
}

[[maybe_unused]] std::optional<double> no_cost(const DeviceInfo& /*device*/, const FftPass& /*pass*/) {
  return std::nullopt;
}

}  // namespace

const FftVersion fft_cpu{plain_cost, plain_prepare};

const FftVersion fft_opencl_cpu{no_cost, nullptr};


}  // namespace troika::kernels
