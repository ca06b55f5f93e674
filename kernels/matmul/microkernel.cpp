#include "kernels/matmul/microkernel.hpp"

#include "kernels/common/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/matmul/microkernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/matmul/cpu_packing-inl.hpp"
#include "kernels/matmul/cpu_rows-inl.hpp"
#include "kernels/matmul/cpu_tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
namespace {

template <typename In, typename Out>
constexpr Microkernel microkernel_for{.lanes = lanes<SumOf<In>>,
                                      .panel_columns = panel_columns<SumOf<In>>,
                                      .pack_strips = pack<In, strip_rows>,
                                      .pack_panels = pack<In, panel_columns<SumOf<In>>>,
                                      .multiply = multiply<Out>,
                                      .widen_row = widen_row<In>,
                                      .add_row_product = add_row_product<In>,
                                      .finish_row = finish_row<Out>};

template <typename Half>
const Microkernel* half_microkernel(Type result) {
  return result == Type::f32 ? &microkernel_for<Half, float> : &microkernel_for<Half, Half>;
}

const Microkernel* microkernel(Type input, Type result) {
  switch (input) {
    case Type::f16: return half_microkernel<hwy::float16_t>(result);
    case Type::bf16: return half_microkernel<hwy::bfloat16_t>(result);
    case Type::f64: return &microkernel_for<double, double>;
    default: return &microkernel_for<float, float>;
  }
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {

HWY_EXPORT(microkernel);

const Microkernel& best_microkernel(Type input, Type result) {
  return *HWY_DYNAMIC_DISPATCH(microkernel)(input, result);
}

}  // namespace troika::kernels
#endif
