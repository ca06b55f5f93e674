#include <fftw3.h>

#include <memory>
#include <stdexcept>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

Call plan_for(int threads, const Operands& operands) {
  static const bool has_threads = fftwf_init_threads() != 0;
  if (!has_threads) throw std::runtime_error{"FFTW cannot start its threads"};
  fftwf_plan_with_nthreads(threads);

  // Measuring overwrites the arrays, and the input is shared with the other implementations.
  const Array stand_in{operands.output.device(), Type::c32, operands.output.shape()};
  const FftSizes size{operands};
  auto* output = host_data<fftwf_complex>(operands.output);
  fftwf_plan made =
      fftwf_plan_many_dft(static_cast<int>(size.lengths.size()), size.lengths.data(), size.batch,
                          host_data<fftwf_complex>(stand_in), nullptr, 1, size.points, output, nullptr, 1,
                          size.points, FFTW_FORWARD, FFTW_MEASURE);
  if (made == nullptr) throw std::runtime_error{"FFTW found no plan"};
  return [plan = std::shared_ptr<fftwf_plan_s>{made, fftwf_destroy_plan},
          input = host_data<fftwf_complex>(operands.inputs[0]),
          output] { fftwf_execute_dft(plan.get(), input, output); };
}

Call prepare(const Queue& queue, const Operands& operands) {
  std::vector<Call> plans{plan_for(queue.device().info().units, operands)};
  // FFTW_MEASURE uses the threads it is given, even where waking them costs more than they save.
  if (operands.output.size() <= 1 << 18) plans.push_back(plan_for(1, operands));
  return fastest(queue, plans);
}

std::string describe() { return fftwf_version; }

const Registration registration{Peer{"fft", "fftw", Backend::cpu, prepare, describe}};

}  // namespace
}  // namespace troika::bench
