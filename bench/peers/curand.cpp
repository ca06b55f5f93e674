#include <curand.h>

#include <memory>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

Call in_order(const Queue& queue, const Array& output, curandOrdering_t ordering) {
  curandGenerator_t generator = nullptr;
  require_success(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10),
                  "curandCreateGenerator");
  const std::shared_ptr<curandGenerator_st> owner{generator, curandDestroyGenerator};
  require_success(curandSetStream(generator, cuda_stream(queue)), "curandSetStream");
  require_success(curandSetGeneratorOrdering(generator, ordering), "curandSetGeneratorOrdering");
  require_success(curandGenerateSeeds(generator), "curandGenerateSeeds");
  return [owner, is_f32 = output.type() == Type::f32, values = device_data<void>(output),
          count = output.size()] {
    require_success(is_f32 ? curandGenerateUniform(owner.get(), static_cast<float*>(values), count)
                           : curandGenerateUniformDouble(owner.get(), static_cast<double*>(values), count),
                    "curandGenerateUniform");
  };
}

Call prepare(const Queue& queue, const Operands& operands) {
  select_device(queue);
  return fastest(queue, {in_order(queue, operands.output, CURAND_ORDERING_PSEUDO_DEFAULT),
                         in_order(queue, operands.output, CURAND_ORDERING_PSEUDO_DYNAMIC)});
}

bool takes(const compare::Case& subject) { return subject.drawing->distribution == Distribution::uniform; }

const Registration registration{Peer{"random", "curand", Backend::cuda, prepare, nullptr, takes}};

}  // namespace
}  // namespace troika::bench
