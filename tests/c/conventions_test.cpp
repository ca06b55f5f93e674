// What holds for every function of the C API: constants, errors, null arguments and structs that grow.
#include <thread>

#include "tests/c/support.hpp"
#include "troika/convolve.hpp"
#include "troika/fft.hpp"
#include "troika/matmul.hpp"
#include "troika/random.hpp"
#include "troika/reduce.hpp"
#include "troika/solve.hpp"
#include "troika/take.hpp"
#include "troika/version.hpp"

namespace troika::test {
namespace {

/// Whether the C constants have the numbers of the enumerators in the same places.
template <typename Enum, std::size_t count>
constexpr bool match(const int (&constants)[count], const Enum (&enumerators)[count]) {
  for (std::size_t at = 0; at < count; ++at) {
    if (constants[at] != static_cast<int>(enumerators[at])) return false;
  }
  return true;
}

static_assert(match({TROIKA_ERROR_INVALID_ARGUMENT, TROIKA_ERROR_UNSUPPORTED, TROIKA_ERROR_UNAVAILABLE,
                     TROIKA_ERROR_OUT_OF_MEMORY, TROIKA_ERROR_COMPILE_FAILED, TROIKA_ERROR_KERNEL_FAILED,
                     TROIKA_ERROR_DEVICE_LOST, TROIKA_ERROR_DRIVER_FAILED},
                    {ErrorCode::invalid_argument, ErrorCode::unsupported, ErrorCode::unavailable,
                     ErrorCode::out_of_memory, ErrorCode::compile_failed, ErrorCode::kernel_failed,
                     ErrorCode::device_lost, ErrorCode::driver_failed}));
static_assert(match({TROIKA_TYPE_U8, TROIKA_TYPE_I8, TROIKA_TYPE_U16, TROIKA_TYPE_I16, TROIKA_TYPE_U32,
                     TROIKA_TYPE_I32, TROIKA_TYPE_U64, TROIKA_TYPE_I64, TROIKA_TYPE_F16, TROIKA_TYPE_BF16,
                     TROIKA_TYPE_F32, TROIKA_TYPE_F64, TROIKA_TYPE_C32, TROIKA_TYPE_C64},
                    {Type::u8, Type::i8, Type::u16, Type::i16, Type::u32, Type::i32, Type::u64, Type::i64,
                     Type::f16, Type::bf16, Type::f32, Type::f64, Type::c32, Type::c64}));
static_assert(match({TROIKA_BACKEND_CPU, TROIKA_BACKEND_CUDA, TROIKA_BACKEND_OPENCL},
                    {Backend::cpu, Backend::cuda, Backend::opencl}));
static_assert(match({TROIKA_DEVICE_KIND_CPU, TROIKA_DEVICE_KIND_GPU}, {DeviceKind::cpu, DeviceKind::gpu}));
static_assert(match({TROIKA_PRECISION_FULL, TROIKA_PRECISION_TF32, TROIKA_PRECISION_SPLIT},
                    {Precision::full, Precision::tf32, Precision::split}));
static_assert(match({TROIKA_REDUCE_SUM, TROIKA_REDUCE_MIN, TROIKA_REDUCE_MAX, TROIKA_REDUCE_MEAN,
                     TROIKA_REDUCE_VARIANCE, TROIKA_REDUCE_ARGMIN, TROIKA_REDUCE_ARGMAX, TROIKA_REDUCE_NORM},
                    {ReduceOp::sum, ReduceOp::min, ReduceOp::max, ReduceOp::mean, ReduceOp::variance,
                     ReduceOp::argmin, ReduceOp::argmax, ReduceOp::norm}));
static_assert(match({TROIKA_FFT_NORM_BACKWARD, TROIKA_FFT_NORM_ORTHO, TROIKA_FFT_NORM_FORWARD},
                    {FftNorm::backward, FftNorm::ortho, FftNorm::forward}));
static_assert(match({TROIKA_BORDER_REFLECT, TROIKA_BORDER_CONSTANT, TROIKA_BORDER_NEAREST,
                     TROIKA_BORDER_MIRROR, TROIKA_BORDER_WRAP},
                    {Border::reflect, Border::constant, Border::nearest, Border::mirror, Border::wrap}));
static_assert(match({TROIKA_DISTRIBUTION_BITS, TROIKA_DISTRIBUTION_INTEGERS, TROIKA_DISTRIBUTION_UNIFORM,
                     TROIKA_DISTRIBUTION_NORMAL},
                    {Distribution::bits, Distribution::integers, Distribution::uniform,
                     Distribution::normal}));
static_assert(match({TROIKA_TAKE_FILL, TROIKA_TAKE_WRAP, TROIKA_TAKE_CLIP, TROIKA_TAKE_RAISE},
                    {TakeMode::fill, TakeMode::wrap, TakeMode::clip, TakeMode::raise}));
static_assert(match({TROIKA_ERROR_NO_CONVERGENCE}, {ErrorCode::no_convergence}));
static_assert(match({TROIKA_STOP_CONVERGED, TROIKA_STOP_ITERATION_LIMIT, TROIKA_STOP_BREAKDOWN,
                     TROIKA_STOP_STAGNATED, TROIKA_STOP_NOT_FINITE},
                    {SolveStop::converged, SolveStop::iteration_limit, SolveStop::breakdown,
                     SolveStop::stagnated, SolveStop::not_finite}));
static_assert(match(
    {TROIKA_PRECONDITION_NONE, TROIKA_PRECONDITION_JACOBI, TROIKA_PRECONDITION_IC0, TROIKA_PRECONDITION_ILU0},
    {Preconditioning::none, Preconditioning::jacobi, Preconditioning::ic0, Preconditioning::ilu0}));

TEST(CApi, NamesItsVersionAndTypes) {
  EXPECT_EQ(troika_version(), version());
  troika_type type = 0;
  const char* name = nullptr;
  size_t bytes = 0;
  TROIKA_EXPECT_OK(troika_type_parse("c64", &type));
  TROIKA_EXPECT_OK(troika_type_get_name(type, &name));
  TROIKA_EXPECT_OK(troika_type_get_size(type, &bytes));
  EXPECT_STREQ(name, "c64");
  EXPECT_EQ(bytes, 16U);
  EXPECT_TRUE(refused(troika_type_get_size(14, &bytes), "`type` is 14"));
  EXPECT_TRUE(refused(troika_type_get_size(-1, &bytes), "`type` is -1"));
}

TEST(CApi, NamesItsPrecisions) {
  troika_precision precision = 0;
  const char* name = nullptr;
  TROIKA_EXPECT_OK(troika_precision_parse("split", &precision));
  EXPECT_EQ(precision, TROIKA_PRECISION_SPLIT);
  TROIKA_EXPECT_OK(troika_precision_get_name(TROIKA_PRECISION_TF32, &name));
  EXPECT_STREQ(name, "tf32");
  EXPECT_TRUE(refused(troika_precision_parse("half", &precision), "full, tf32, split"));
  EXPECT_TRUE(refused(troika_precision_get_name(3, &name), "`precision` is 3"));
}

TEST(CApi, AFailureNamesTheFunctionAndClearsTheHandle) {
  int something = 0;
  auto* device = reinterpret_cast<troika_device*>(&something);
  EXPECT_TRUE(
      returned(troika_device_open("cpu:99", &device), TROIKA_ERROR_UNAVAILABLE, "troika_device_open: "));
  EXPECT_EQ(device, nullptr);
  troika_device_release(device);
}

TEST(CApi, EachThreadKeepsItsOwnMessage) {
  troika_type type = 0;
  EXPECT_TRUE(refused(troika_type_parse("mine", &type), "mine"));
  std::thread{[&] {
    EXPECT_STREQ(troika_last_error(), "");
    EXPECT_TRUE(refused(troika_type_parse("theirs", &type), "theirs"));
  }}.join();
  TROIKA_EXPECT_OK(troika_type_parse("f32", &type));
  EXPECT_TRUE(refused(TROIKA_ERROR_INVALID_ARGUMENT, "mine"));
}

template <typename... Args>
void expect_nulls_refused(troika_status (*function)(Args...)) {
  EXPECT_TRUE(refused(function(Args{}...), "is null"));
  // Again with somewhere to put the result, so that the other arguments are looked at.
  if constexpr (sizeof...(Args) > 1) {
    alignas(void*) std::byte result[sizeof(void*)]{};
    const auto argument = [&]<typename T>(T none) {
      if constexpr (std::is_pointer_v<T> && std::is_pointer_v<std::remove_pointer_t<T>>) {
        return reinterpret_cast<T>(&result);
      } else {
        return none;
      }
    };
    EXPECT_TRUE(refused(function(argument(Args{})...), "is null"));
  }
}

TEST(CApi, RefusesNullArguments) {
  const auto each = [](auto... functions) { (expect_nulls_refused(functions), ...); };
  each(troika_type_get_size, troika_type_parse, troika_device_list_create, troika_device_list_get_count,
       troika_device_list_get_info, troika_device_list_get_reason, troika_device_open, troika_device_get_info,
       troika_device_set_thread_limit, troika_device_set_memory_limits, troika_device_get_memory_limits,
       troika_device_get_memory_stats, troika_device_trim);
  each(troika_buffer_create, troika_buffer_get_info, troika_buffer_get_device, troika_pinned_buffer_create,
       troika_pinned_buffer_register, troika_pinned_buffer_get_memory);
  each(troika_array_create, troika_array_view, troika_array_get_info, troika_array_get_buffer,
       troika_array_may_overlap, troika_array_slice, troika_array_select, troika_array_flip,
       troika_array_transpose, troika_array_permute, troika_array_reshape, troika_array_broadcast);
  each(troika_queue_create, troika_queue_get_device, troika_queue_record, troika_queue_wait,
       troika_queue_finish, troika_queue_scratch, troika_queue_counters, troika_queue_keep_alive,
       troika_queue_upload, troika_queue_download, troika_queue_upload_bytes, troika_queue_download_bytes,
       troika_queue_upload_async, troika_queue_download_async, troika_queue_copy_bytes,
       troika_queue_fill_bytes, troika_queue_replay, troika_queue_launch);
  each(troika_event_is_done, troika_event_wait, troika_event_wait_for, troika_event_on_done,
       troika_event_seconds_between, troika_graph_create, troika_graph_get_count, troika_trace_range_create);
  each(troika_program_create, troika_program_get_info, troika_program_get_kernel, troika_program_get_variable,
       troika_program_get_binary, troika_kernel_get_info);
  each(troika_cuda_borrow_memory, troika_cuda_get_context, troika_cuda_get_stream, troika_cuda_get_pointer,
       troika_opencl_borrow_context, troika_opencl_borrow_queue, troika_opencl_borrow_memory,
       troika_opencl_get_context, troika_opencl_get_device, troika_opencl_get_queue, troika_opencl_get_memory,
       troika_host_borrow_memory, troika_host_get_pointer, troika_tbb_borrow_arena, troika_tbb_get_arena);
  each(troika_copy, troika_fill, troika_matmul, troika_reduce, troika_fft, troika_convolve,
       troika_filter_sobel_x, troika_filter_sobel_y, troika_filter_sharpen, troika_filter_get_info);
  each(troika_reduce_op_parse, troika_reduce_shape, troika_reduce_type, troika_dot, troika_dot_type,
       troika_filter_laplacian);
  each(troika_scan, troika_scan_type, troika_sort, troika_sort_pairs, troika_argsort, troika_random_bits,
       troika_random_integers, troika_random_uniform, troika_random_normal);
  each(troika_array_real, troika_array_imag, troika_elementwise_op_parse, troika_broadcast_shape,
       troika_histogram, troika_histogram_with_edges, troika_histogram_edges, troika_take,
       troika_texture_create, troika_texture_get_info, troika_copy_to_texture, troika_sample);
  each(troika_sparse_create, troika_sparse_convert, troika_sparse_transpose, troika_sparse_get_info,
       troika_spmv, troika_triangular_plan_create, troika_triangular_plan_get_levels, troika_solve_triangular,
       troika_preconditioner_create, troika_precondition, troika_choose_solver, troika_solve);
  each(troika_fft_plan_create, troika_fft_plan_get_info, troika_fft_plan_get_device, troika_fft_with_plan,
       troika_spectral_filter);
  each(troika_string_list_get_count, troika_string_list_get_item, troika_tensor_map_create,
       troika_precision_parse, troika_matmul_precision, troika_matmul_variants);
  each(troika_tuning_find, troika_tuning_has, troika_tuning_use, troika_tuning_get_path, troika_tuning_store,
       troika_tuning_clear, troika_tuning_list_create, troika_tuning_list_get_count,
       troika_tuning_list_get_entry);
  each(troika_probe_groups, troika_probe, troika_profile_get_device_info, troika_profile_get_count,
       troika_profile_get_measurement, troika_profile_find, troika_profile_store, troika_profile_get_stored,
       troika_profile_save, troika_profile_load);
  EXPECT_TRUE(refused(troika_launch_init(nullptr, sizeof(troika_launch)), "`launch` is null"));
}

class CStructs : public CDeviceTest {
 protected:
  /// alpha * 2 * 3 + beta * 100
  float product(const void* options) {
    troika_array* c = upload({100}, {1, 1});
    status = troika_matmul(c_queue, upload({2}, {1, 1}), upload({3}, {1, 1}), c,
                           static_cast<const troika_matmul_options*>(options));
    return download(c)[0];
  }

  troika_status status = TROIKA_OK;
};
TROIKA_ON_BACKEND(CStructs, Backend::cpu);

TEST_P(CStructs, AZeroedOneIsRefused) {
  const troika_matmul_options zeroed{};
  EXPECT_EQ(product(&zeroed), 100);
  EXPECT_TRUE(refused(status, "call its _init function"));
  troika_device_info info{};
  EXPECT_TRUE(refused(troika_device_get_info(c_device, &info), "struct_size of `info` is 0"));
}

TEST_P(CStructs, AnOlderOneGetsTheDefaultsForWhatItLacks) {
  troika_matmul_options options{};
  options.alpha = options.beta = 7;
  options.variant = "none such";
  TROIKA_EXPECT_OK(troika_matmul_options_init(&options, offsetof(troika_matmul_options, beta)));
  EXPECT_EQ(options.alpha, 1);
  EXPECT_EQ(options.beta, 7) << "it lies beyond the older struct";
  options.alpha = 2;
  EXPECT_EQ(product(&options), 12);
  options.struct_size = offsetof(troika_matmul_options, alpha);
  EXPECT_EQ(product(&options), 6);
}

TEST_P(CStructs, AnOlderOneIsNotWrittenBeyond) {
  troika_device_info info{};
  info.struct_size = offsetof(troika_device_info, name);
  TROIKA_EXPECT_OK(troika_device_get_info(c_device, &info));
  EXPECT_STREQ(info.id, "cpu:0");
  EXPECT_EQ(info.name, nullptr);
  EXPECT_EQ(info.struct_size, offsetof(troika_device_info, name));
}

TEST_P(CStructs, ANewerOneWorksUntilItAsksForSomethingNew) {
  struct {
    troika_matmul_options known;
    double added;
  } newer{{}, 7};
  TROIKA_EXPECT_OK(troika_matmul_options_init(&newer.known, sizeof newer));
  EXPECT_EQ(product(&newer), 6);
  newer.added = 1;
  EXPECT_EQ(product(&newer), 100);
  EXPECT_TRUE(returned(status, TROIKA_ERROR_UNSUPPORTED, "newer library"));
}

}  // namespace
}  // namespace troika::test
