#include "troika/fft.hpp"

#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"

using namespace troika;
using namespace troika::c;

struct troika_fft_plan {  // NOLINT(readability-identifier-naming)
  FftPlan value;
};

namespace {

template <typename Options>
std::vector<int> axes_of(const Options& options) {
  const std::span axes = per_axis(options.axes, options.axis_count, "axes");
  return {axes.begin(), axes.end()};
}

FftOptions read_options(const troika_fft_options* options) {
  const troika_fft_options given = read_struct(options, {}, "options");
  const FftNorm norm = enumerator(given.norm, FftNorm::forward, "norm");
  return {.inverse = given.inverse != 0,
          .axes = axes_of(given),
          .norm = norm,
          .reproducible = given.reproducible != 0};
}

SpectralFilterOptions read_options(const troika_spectral_filter_options* options) {
  const troika_spectral_filter_options given = read_struct(options, {}, "options");
  return {.axes = axes_of(given), .reproducible = given.reproducible != 0};
}

}  // namespace

troika_status troika_fft_options_init(troika_fft_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_fft(const troika_queue* queue, const troika_array* input, const troika_array* output,
                         const troika_fft_options* options) {
  return guard(
      [&] { fft(get(queue, "queue"), get(input, "input"), get(output, "output"), read_options(options)); });
}

troika_status troika_group_fft(const troika_group* group, const troika_array* input,
                               const troika_array* output, const troika_fft_options* options) {
  return guard(
      [&] { fft(get(group, "group"), get(input, "input"), get(output, "output"), read_options(options)); });
}

troika_status troika_fft_plan_create(const troika_device* device, troika_type type, int rank,
                                     const int64_t* shape, const troika_fft_options* options,
                                     troika_fft_plan** plan) {
  return create(plan, [&] {
    return FftPlan{get(device, "device"), element_type(type), Shape{per_axis(shape, rank, "shape")},
                   read_options(options)};
  });
}

troika_status troika_fft_plan_get_info(const troika_fft_plan* plan, troika_fft_plan_info* info) {
  return guard([&] {
    const FftPlan& given = get(plan, "plan");
    troika_fft_plan_info facts{.struct_size = 0,
                               .input_type = static_cast<troika_type>(given.input_type()),
                               .output_type = static_cast<troika_type>(given.output_type()),
                               .rank = given.input_shape().rank(),
                               .passes = given.passes(),
                               .input_shape = {},
                               .output_shape = {},
                               .workspace_bytes = given.workspace_bytes()};
    std::ranges::copy(given.input_shape(), facts.input_shape);
    std::ranges::copy(given.output_shape(), facts.output_shape);
    write_struct(info, facts, "info");
  });
}

troika_status troika_fft_plan_get_device(const troika_fft_plan* plan, troika_device** device) {
  return create(device, [&] { return get(plan, "plan").device(); });
}

void troika_fft_plan_release(troika_fft_plan* plan) { delete plan; }

troika_status troika_fft_with_plan(const troika_queue* queue, const troika_array* input,
                                   const troika_array* output, const troika_fft_plan* plan) {
  return guard(
      [&] { fft(get(queue, "queue"), get(input, "input"), get(output, "output"), get(plan, "plan")); });
}

troika_status troika_spectral_filter_options_init(troika_spectral_filter_options* options,
                                                  size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_spectral_filter(const troika_queue* queue, const troika_array* input,
                                     const troika_array* response, const troika_array* output,
                                     const troika_spectral_filter_options* options) {
  return guard([&] {
    spectral_filter(get(queue, "queue"), get(input, "input"), get(response, "response"),
                    get(output, "output"), read_options(options));
  });
}

troika_status troika_fft_work(troika_type type, int rank, const int64_t* shape,
                              const troika_fft_options* options, troika_work* work) {
  return guard([&] {
    describe(fft_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, read_options(options)),
             work);
  });
}

troika_status troika_spectral_filter_work(troika_type type, int rank, const int64_t* shape,
                                          const troika_spectral_filter_options* options, troika_work* work) {
  return guard([&] {
    describe(spectral_filter_work(element_type(type), Shape{per_axis(shape, rank, "shape")},
                                  read_options(options)),
             work);
  });
}
