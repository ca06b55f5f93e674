// Troika's C API, for C99 and later. Each function does what its C++ twin in troika/*.hpp does.
//
// - A function that can fail returns a troika_status, and troika_last_error says why it did.
// - Results come through the last parameters. A handle received that way is the caller's to release, in any
//   order and even while queued work uses it. It is null after a failure, and releasing null does nothing.
// - A struct that begins with struct_size may gain fields. Prepare one with its _init function; where
//   there is none, Troika fills the struct, and the caller sets only struct_size = sizeof(the struct).
// - No pointer may be null, unless its comment says so or it points at zero items.
#ifndef TROIKA_TROIKA_H
#define TROIKA_TROIKA_H

#include <stddef.h>
#include <stdint.h>

#include "troika/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct troika_array troika_array;
typedef struct troika_buffer troika_buffer;
typedef struct troika_device troika_device;
typedef struct troika_device_list troika_device_list;
typedef struct troika_event troika_event;
typedef struct troika_fft_plan troika_fft_plan;
typedef struct troika_filter troika_filter;
typedef struct troika_graph troika_graph;
typedef struct troika_group troika_group;
typedef struct troika_kernel troika_kernel;
typedef struct troika_pinned_buffer troika_pinned_buffer;
typedef struct troika_preconditioner troika_preconditioner;
typedef struct troika_profile troika_profile;
typedef struct troika_program troika_program;
typedef struct troika_queue troika_queue;
typedef struct troika_sampler troika_sampler;
typedef struct troika_sparse troika_sparse;
typedef struct troika_string_list troika_string_list;
typedef struct troika_tensor_map troika_tensor_map;
typedef struct troika_texture troika_texture;
typedef struct troika_trace_range troika_trace_range;
typedef struct troika_triangular_plan troika_triangular_plan;
typedef struct troika_tuning_list troika_tuning_list;

// ---- Errors and the version

/// The numbers are those of troika::ErrorCode.
typedef int troika_status;
enum {
  TROIKA_OK = 0,
  TROIKA_ERROR_INVALID_ARGUMENT = 1,
  TROIKA_ERROR_UNSUPPORTED = 2,
  TROIKA_ERROR_UNAVAILABLE = 3,
  TROIKA_ERROR_OUT_OF_MEMORY = 4,
  TROIKA_ERROR_COMPILE_FAILED = 5,
  TROIKA_ERROR_KERNEL_FAILED = 6,
  TROIKA_ERROR_DEVICE_LOST = 7,
  TROIKA_ERROR_DRIVER_FAILED = 8,
  TROIKA_ERROR_NO_CONVERGENCE = 9
};

/// The message of this thread's latest failure, or "". It is valid until this thread's next failure.
TROIKA_API const char* troika_last_error(void);
/// The version of the library in use, as MAJOR.MINOR.PATCH.
TROIKA_API const char* troika_version(void);

// ---- Lists of strings

TROIKA_API troika_status troika_string_list_get_count(const troika_string_list* list, size_t* count);
/// The string is valid while `list` is.
TROIKA_API troika_status troika_string_list_get_item(const troika_string_list* list, size_t index,
                                                     const char** item);
TROIKA_API void troika_string_list_release(troika_string_list* list);

// ---- Element types

/// A complex type is named for its parts: C32 is a pair of F32.
typedef int troika_type;
enum {
  TROIKA_TYPE_U8 = 0,
  TROIKA_TYPE_I8 = 1,
  TROIKA_TYPE_U16 = 2,
  TROIKA_TYPE_I16 = 3,
  TROIKA_TYPE_U32 = 4,
  TROIKA_TYPE_I32 = 5,
  TROIKA_TYPE_U64 = 6,
  TROIKA_TYPE_I64 = 7,
  TROIKA_TYPE_F16 = 8,
  TROIKA_TYPE_BF16 = 9,
  TROIKA_TYPE_F32 = 10,
  TROIKA_TYPE_F64 = 11,
  TROIKA_TYPE_C32 = 12,
  TROIKA_TYPE_C64 = 13
};

TROIKA_API troika_status troika_type_get_size(troika_type type, size_t* bytes);
/// A constant string such as "f32".
TROIKA_API troika_status troika_type_get_name(troika_type type, const char** name);
TROIKA_API troika_status troika_type_parse(const char* name, troika_type* type);

// ---- Devices

typedef int troika_backend;
enum { TROIKA_BACKEND_CPU = 0, TROIKA_BACKEND_CUDA = 1, TROIKA_BACKEND_OPENCL = 2 };

typedef int troika_device_kind;
enum { TROIKA_DEVICE_KIND_CPU = 0, TROIKA_DEVICE_KIND_GPU = 1 };

typedef struct troika_dim3 {
  int64_t x, y, z;
} troika_dim3;

/// As troika::DeviceInfo. The strings are valid while the handle that gave them is.
typedef struct troika_device_info {
  size_t struct_size;
  const char* id;  ///< What troika_device_open takes, such as "cuda:0".
  const char* name;
  const char* vendor;
  const char* driver;
  troika_backend backend;
  troika_device_kind kind;
  int compute_capability;
  int units;
  int warp_width;
  int clock_mhz;
  size_t memory_bytes;
  size_t max_allocation_bytes;
  size_t cache_bytes;
  size_t max_shared_bytes;
  size_t max_constant_bytes;
  troika_dim3 max_block;
  troika_dim3 max_grid;
  int max_block_threads;
  int max_cluster_blocks;
  int has_f64;
  int maps_host_memory;
  int has_tensor_maps;
  const char* pci_address;
  int has_fma;  ///< Reproducible results need these three.
  int has_denormals;
  int has_exact_division;
  int has_textures;
} troika_device_info;

typedef struct troika_memory_limits {
  size_t struct_size;
  size_t total_bytes;  ///< Used plus idle bytes. SIZE_MAX by default.
  size_t idle_bytes;   ///< Idle bytes kept for reuse. SIZE_MAX by default.
} troika_memory_limits;
TROIKA_API troika_status troika_memory_limits_init(troika_memory_limits* limits, size_t struct_size);

typedef struct troika_memory_stats {
  size_t struct_size;
  size_t used_bytes;
  size_t idle_bytes;
  size_t peak_bytes;
  uint64_t allocations;
  uint64_t driver_allocations;
} troika_memory_stats;

/// Every device on this machine. Loads the drivers but creates no context.
TROIKA_API troika_status troika_device_list_create(troika_device_list** list);
TROIKA_API troika_status troika_device_list_get_count(const troika_device_list* list, size_t* count);
TROIKA_API troika_status troika_device_list_get_info(const troika_device_list* list, size_t index,
                                                     troika_device_info* info);
/// Why a backend has no device, valid while `list` is; or null if it has one.
TROIKA_API troika_status troika_device_list_get_reason(const troika_device_list* list, troika_backend backend,
                                                       const char** reason);
TROIKA_API void troika_device_list_release(troika_device_list* list);

/// Opens "cpu", "cuda" or "opencl", each with an optional ":N", or "auto".
TROIKA_API troika_status troika_device_open(const char* spec, troika_device** device);
TROIKA_API troika_status troika_device_get_info(const troika_device* device, troika_device_info* info);
/// Caps the CPU backend's threads; 0 lifts the cap.
TROIKA_API troika_status troika_device_set_thread_limit(const troika_device* device, int threads);
/// Null lifts both limits.
TROIKA_API troika_status troika_device_set_memory_limits(const troika_device* device,
                                                         const troika_memory_limits* limits);
TROIKA_API troika_status troika_device_get_memory_limits(const troika_device* device,
                                                         troika_memory_limits* limits);
TROIKA_API troika_status troika_device_get_memory_stats(const troika_device* device,
                                                        troika_memory_stats* stats);
/// Returns all idle memory to the driver.
TROIKA_API troika_status troika_device_trim(const troika_device* device);
TROIKA_API void troika_device_release(troika_device* device);

// ---- Buffers

typedef struct troika_buffer_info {
  size_t struct_size;
  size_t bytes;
  size_t alignment;
} troika_buffer_info;

/// Memory from the device's pool: a copy of `contents`, ready for every queue, or uninitialised if that is
/// null.
TROIKA_API troika_status troika_buffer_create(const troika_device* device, const void* contents, size_t bytes,
                                              troika_buffer** buffer);
TROIKA_API troika_status troika_buffer_get_info(const troika_buffer* buffer, troika_buffer_info* info);
TROIKA_API troika_status troika_buffer_get_device(const troika_buffer* buffer, troika_device** device);
TROIKA_API void troika_buffer_release(troika_buffer* buffer);

/// Uninitialised host memory that the device can copy while the host goes on.
TROIKA_API troika_status troika_pinned_buffer_create(const troika_device* device, size_t bytes,
                                                     troika_pinned_buffer** buffer);
/// Pins the caller's memory, which may be freed once the handle, and any graph that uses it, is released.
TROIKA_API troika_status troika_pinned_buffer_register(const troika_device* device, void* memory,
                                                       size_t bytes, troika_pinned_buffer** buffer);
TROIKA_API troika_status troika_pinned_buffer_get_memory(const troika_pinned_buffer* buffer, void** memory,
                                                         size_t* bytes);
TROIKA_API void troika_pinned_buffer_release(troika_pinned_buffer* buffer);

// ---- Arrays. Shapes list the outermost axis first, and strides and offsets count elements.

enum { TROIKA_MAX_RANK = 8 };

typedef struct troika_array_info {
  size_t struct_size;
  troika_type type;
  int rank;
  int64_t shape[TROIKA_MAX_RANK];
  int64_t strides[TROIKA_MAX_RANK];
  int64_t offset;
  int64_t elements;
  size_t bytes;  ///< The elements', without any gaps between them.
  int is_contiguous;
  int may_overlap_itself;  ///< As after a broadcast. Such an array cannot be an output.
} troika_array_info;

/// A new row-major array, uninitialised.
TROIKA_API troika_status troika_array_create(const troika_device* device, troika_type type, int rank,
                                             const int64_t* shape, troika_array** array);
/// Any view that lies within `buffer`. Null strides mean row-major.
TROIKA_API troika_status troika_array_view(const troika_buffer* buffer, troika_type type, int rank,
                                           const int64_t* shape, const int64_t* strides, int64_t offset,
                                           troika_array** array);
TROIKA_API troika_status troika_array_get_info(const troika_array* array, troika_array_info* info);
TROIKA_API troika_status troika_array_get_buffer(const troika_array* array, troika_buffer** buffer);
TROIKA_API troika_status troika_array_may_overlap(const troika_array* first, const troika_array* second,
                                                  int* overlap);
TROIKA_API void troika_array_release(troika_array* array);

// Views share their array's memory. Negative axes count from the last.

/// Indices begin, begin + step, ... below end, along one axis.
TROIKA_API troika_status troika_array_slice(const troika_array* array, int axis, int64_t begin, int64_t end,
                                            int64_t step, troika_array** view);
/// One index of an axis, which disappears.
TROIKA_API troika_status troika_array_select(const troika_array* array, int axis, int64_t index,
                                             troika_array** view);
TROIKA_API troika_status troika_array_flip(const troika_array* array, int axis, troika_array** view);
/// The last two axes swapped.
TROIKA_API troika_status troika_array_transpose(const troika_array* array, troika_array** view);
/// Axis i of the view is axis order[i] of the array.
TROIKA_API troika_status troika_array_permute(const troika_array* array, int rank, const int* order,
                                              troika_array** view);
TROIKA_API troika_status troika_array_reshape(const troika_array* array, int rank, const int64_t* shape,
                                              troika_array** view);
TROIKA_API troika_status troika_array_broadcast(const troika_array* array, int rank, const int64_t* shape,
                                                troika_array** view);
/// The real or the imaginary parts of a complex array.
TROIKA_API troika_status troika_array_real(const troika_array* array, troika_array** view);
TROIKA_API troika_status troika_array_imag(const troika_array* array, troika_array** view);

// ---- Queues: asynchronous and in order. A failure in queued work is returned by the next call that waits.

/// Rows of bytes in two buffers. A pitch is the distance between rows' starts; 0 means row_bytes.
typedef struct troika_region {
  size_t struct_size;
  size_t row_bytes;
  size_t rows;  ///< 1 by default.
  size_t source_offset;
  size_t source_pitch;
  size_t target_offset;
  size_t target_pitch;
} troika_region;
TROIKA_API troika_status troika_region_init(troika_region* region, size_t struct_size);

TROIKA_API troika_status troika_queue_create(const troika_device* device, troika_queue** queue);
TROIKA_API troika_status troika_queue_get_device(const troika_queue* queue, troika_device** device);
/// An event that is done when everything queued so far is.
TROIKA_API troika_status troika_queue_record(const troika_queue* queue, troika_event** event);
/// Makes later work wait for `event`.
TROIKA_API troika_status troika_queue_wait(const troika_queue* queue, const troika_event* event);
/// Waits for everything queued so far.
TROIKA_API troika_status troika_queue_finish(const troika_queue* queue);
/// Uninitialised workspace for work on this queue alone.
TROIKA_API troika_status troika_queue_scratch(const troika_queue* queue, size_t bytes,
                                              troika_buffer** buffer);
/// The queue's 1024 32-bit counters. They are zero whenever a kernel starts, and each must leave them so.
TROIKA_API troika_status troika_queue_counters(const troika_queue* queue, troika_buffer** buffer);
/// Keeps the buffer's memory from reuse until work that the caller put in the native queue is done.
TROIKA_API troika_status troika_queue_keep_alive(const troika_queue* queue, const troika_buffer* buffer);
/// Releasing the last handle waits for the queue's work.
TROIKA_API void troika_queue_release(troika_queue* queue);

// Transfers that wait. The host side is dense and row-major, and `bytes` is its size.

TROIKA_API troika_status troika_queue_upload(const troika_queue* queue, const void* host, size_t bytes,
                                             const troika_array* target);
TROIKA_API troika_status troika_queue_download(const troika_queue* queue, const troika_array* source,
                                               void* host, size_t bytes);
TROIKA_API troika_status troika_queue_upload_bytes(const troika_queue* queue, const void* host, size_t bytes,
                                                   const troika_buffer* target, size_t target_offset);
TROIKA_API troika_status troika_queue_download_bytes(const troika_queue* queue, const troika_buffer* source,
                                                     size_t source_offset, void* host, size_t bytes);

// Transfers that do not wait. `host_offset` counts bytes, and `event` may be null.

TROIKA_API troika_status troika_queue_upload_async(const troika_queue* queue,
                                                   const troika_pinned_buffer* host, size_t host_offset,
                                                   const troika_array* target, troika_event** event);
TROIKA_API troika_status troika_queue_download_async(const troika_queue* queue, const troika_array* source,
                                                     const troika_pinned_buffer* host, size_t host_offset,
                                                     troika_event** event);

/// A null region means all of `source`, to the start of `target`. One buffer may be on another device.
TROIKA_API troika_status troika_queue_copy_bytes(const troika_queue* queue, const troika_buffer* source,
                                                 const troika_buffer* target, const troika_region* region);
TROIKA_API troika_status troika_queue_fill_bytes(const troika_queue* queue, uint8_t value,
                                                 const troika_buffer* target, size_t target_offset,
                                                 size_t bytes);

// ---- Events. If the work before one failed, the functions that poll or wait return that failure.

/// `message` is "" with TROIKA_OK, and valid during the call.
typedef void (*troika_event_callback)(troika_status status, const char* message, void* user_data);

TROIKA_API troika_status troika_event_is_done(const troika_event* event, int* done);
TROIKA_API troika_status troika_event_wait(const troika_event* event);
TROIKA_API troika_status troika_event_wait_for(const troika_event* event, double seconds, int* done);
/// Calls `callback` once, on a thread of Troika's, after the queue has passed the event or failed.
TROIKA_API troika_status troika_event_on_done(const troika_event* event, troika_event_callback callback,
                                              void* user_data);
/// The time between two events of one device, by the device's clock. Waits for both.
TROIKA_API troika_status troika_event_seconds_between(const troika_event* start, const troika_event* end,
                                                      double* seconds);
TROIKA_API void troika_event_release(troika_event* event);

// ---- Graphs

/// Puts work on `queue`, which notes it instead of running it, and is Troika's to release.
typedef troika_status (*troika_graph_recorder)(const troika_queue* queue, void* user_data);

/// Calls `recorder` once. If that returns a failure, so does this.
TROIKA_API troika_status troika_graph_create(const troika_device* device, troika_graph_recorder recorder,
                                             void* user_data, troika_graph** graph);
/// The launches, copies and fills recorded.
TROIKA_API troika_status troika_graph_get_count(const troika_graph* graph, size_t* count);
TROIKA_API void troika_graph_release(troika_graph* graph);
TROIKA_API troika_status troika_queue_replay(const troika_queue* queue, const troika_graph* graph);

// ---- Tensor maps

/// As troika::TensorMapOptions.
typedef struct troika_tensor_map_options {
  size_t struct_size;
  int swizzle_bytes;  ///< 0 by default, or 32, 64 or 128.
  int round_to_tf32;
} troika_tensor_map_options;
TROIKA_API troika_status troika_tensor_map_options_init(troika_tensor_map_options* options,
                                                        size_t struct_size);

/// Describes `array` to a GPU's tensor copy engine, for boxes of the extents in `box`. The map is an argument
/// of a launch, and keeps the array's memory alive. Null options mean the defaults.
TROIKA_API troika_status troika_tensor_map_create(const troika_array* array, int rank, const int64_t* box,
                                                  const troika_tensor_map_options* options,
                                                  troika_tensor_map** map);
TROIKA_API void troika_tensor_map_release(troika_tensor_map* map);

// ---- Textures

typedef int troika_sampling;
enum { TROIKA_SAMPLING_NEAREST = 0, TROIKA_SAMPLING_LINEAR = 1 };

typedef int troika_addressing;
enum { TROIKA_ADDRESSING_CLAMP = 0, TROIKA_ADDRESSING_WRAP = 1 };

/// As troika::TextureOptions. Every field is 0 by default.
typedef struct troika_texture_options {
  size_t struct_size;
  troika_sampling sampling;
  troika_addressing addressing;  ///< TROIKA_ADDRESSING_WRAP needs normalized_coordinates.
  int normalized_coordinates;
  int layered;       ///< Whether the first axis counts layers.
  int has_channels;  ///< Whether the last axis holds each texel's one to four channels.
} troika_texture_options;
TROIKA_API troika_status troika_texture_options_init(troika_texture_options* options, size_t struct_size);

typedef struct troika_texture_info {
  size_t struct_size;
  troika_type type;
  int rank;
  int64_t shape[TROIKA_MAX_RANK];
  size_t bytes;  ///< Of all texels, which may have room for more channels than they use.
} troika_texture_info;

/// An uninitialised texture of U8, U16, F16 or F32. Null options mean the defaults.
TROIKA_API troika_status troika_texture_create(const troika_device* device, troika_type type, int rank,
                                               const int64_t* shape, const troika_texture_options* options,
                                               troika_texture** texture);
TROIKA_API troika_status troika_texture_get_info(const troika_texture* texture, troika_texture_info* info);
/// Releasing the last handle waits for the work that uses the texture.
TROIKA_API void troika_texture_release(troika_texture* texture);
/// As troika_copy, into a texture.
TROIKA_API troika_status troika_copy_to_texture(const troika_queue* queue, const troika_array* source,
                                                const troika_texture* target);
/// In a CPU kernel: writes the four channels at a point. `sampler` is the kernel's argument for a texture.
TROIKA_API troika_status troika_sample(const troika_sampler* sampler, float x, float y, float z,
                                       float* channels);

// ---- Programs and kernels

typedef int troika_argument_kind;
enum {
  TROIKA_ARGUMENT_VALUE = 1,
  TROIKA_ARGUMENT_BUFFER = 2,
  TROIKA_ARGUMENT_PINNED_BUFFER = 3,
  TROIKA_ARGUMENT_TENSOR_MAP = 4,
  TROIKA_ARGUMENT_TEXTURE = 5
};

/// One argument of a launch, which copies it.
typedef struct troika_argument {
  troika_argument_kind kind;
  const void* pointer;  ///< The value's address, or the handle.
  size_t bytes;         ///< The value's size; unused for a handle.
} troika_argument;

/// What a CPU kernel declares for one argument. Either kind of buffer takes both.
typedef struct troika_parameter {
  troika_argument_kind kind;
  size_t bytes;  ///< The value's size; unused for a buffer or a texture.
} troika_parameter;

/// Where one call of a CPU kernel stands in its launch.
typedef struct troika_block {
  size_t struct_size;
  troika_dim3 index;  ///< This block, counted from 0.
  troika_dim3 grid;
  troika_dim3 size;  ///< The launch's block. The kernel loops over these "threads" itself, or ignores them.
  void* shared;      ///< Uninitialised memory, aligned to 128 bytes, that this call alone uses.
  size_t shared_bytes;
} troika_block;

/// Called once a block, from many threads at once. arguments[i] is the address of a buffer's memory, of a
/// texture's troika_sampler, or of a value, which is read-only. Any result but 0 gives
/// TROIKA_ERROR_KERNEL_FAILED at the queue's next wait.
typedef int (*troika_cpu_function)(const troika_block* block, void* const* arguments, void* user_data);

typedef struct troika_cpu_kernel {
  const char* name;
  troika_cpu_function function;
  size_t parameter_count;
  const troika_parameter* parameters;
  void* user_data;  ///< What it points at must outlive the kernel's launches.
} troika_cpu_kernel;

/// The same kernels written for each backend. Any part may be null; a program keeps no pointer to one.
typedef struct troika_program_source {
  size_t struct_size;
  const char* name;    ///< Stands for the source in error messages.
  const char* cuda;    ///< CUDA C++. Kernels are `extern "C" __global__`.
  const char* opencl;  ///< OpenCL C.
  size_t cpu_kernel_count;
  const troika_cpu_kernel* cpu_kernels;
  const void* cuda_binary;  ///< PTX text, a cubin or a fatbin, in place of `cuda`.
  size_t cuda_binary_bytes;
  size_t define_count;
  const char* const* defines;  ///< "NAME=VALUE", or "NAME" for 1, for both compilers.
  size_t cuda_option_count;
  const char* const* cuda_options;
  size_t opencl_option_count;
  const char* const* opencl_options;
} troika_program_source;
TROIKA_API troika_status troika_program_source_init(troika_program_source* source, size_t struct_size);

typedef struct troika_program_info {
  size_t struct_size;
  int from_cache;  ///< Whether the code came from the program cache, with no compiler run.
} troika_program_info;

/// As troika::KernelInfo. The name is valid while the handle that gave it is.
typedef struct troika_kernel_info {
  size_t struct_size;
  const char* name;
  int max_block_threads;
  int registers;  ///< -1 where the backend does not know.
  size_t static_shared_bytes;
  int64_t spill_bytes;  ///< -1 where the backend does not know.
} troika_kernel_info;

/// As troika::Launch. Every extent is 1 by default.
typedef struct troika_launch {
  size_t struct_size;
  troika_dim3 grid;  ///< Counted in blocks on every backend.
  troika_dim3 block;
  size_t shared_bytes;
  troika_dim3 cluster;
} troika_launch;
TROIKA_API troika_status troika_launch_init(troika_launch* launch, size_t struct_size);

/// Compiles the device's part of the source. After a compile error, troika_last_error holds the log.
TROIKA_API troika_status troika_program_create(const troika_device* device,
                                               const troika_program_source* source, troika_program** program);
TROIKA_API troika_status troika_program_get_info(const troika_program* program, troika_program_info* info);
TROIKA_API troika_status troika_program_get_kernel(const troika_program* program, const char* name,
                                                   troika_kernel** kernel);
/// A `__constant__` or `__device__` variable of a CUDA program.
TROIKA_API troika_status troika_program_get_variable(const troika_program* program, const char* name,
                                                     troika_buffer** buffer);
/// Gives the compiled code's size and, unless `binary` is null, copies the code there.
TROIKA_API troika_status troika_program_get_binary(const troika_program* program, void* binary,
                                                   size_t capacity, size_t* bytes);
TROIKA_API void troika_program_release(troika_program* program);

TROIKA_API troika_status troika_kernel_get_info(const troika_kernel* kernel, troika_kernel_info* info);
TROIKA_API void troika_kernel_release(troika_kernel* kernel);

/// A null launch is one block of one thread.
TROIKA_API troika_status troika_queue_launch(const troika_queue* queue, const troika_kernel* kernel,
                                             const troika_launch* launch, size_t argument_count,
                                             const troika_argument* arguments);

// ---- Tracing

/// Names the host's time from here until this thread releases the range: in the file that TROIKA_TRACE names
/// and, on a CUDA queue, as an NVTX range. Release nested ranges in reverse order.
TROIKA_API troika_status troika_trace_range_create(const troika_queue* queue, const char* name,
                                                   troika_trace_range** range);
TROIKA_API void troika_trace_range_release(troika_trace_range* range);

// ---- The tuning file, as in troika/tuning.hpp
//
// A function that gives a text writes it to `text` with its closing zero, and its length without that to
// `length`. If `text` is null it gives only the length, and too small a `capacity` is refused.

/// As troika::TuningEntry.
typedef struct troika_tuning_entry {
  size_t struct_size;
  const char* operation;
  const char* problem_class;
  const char* variant;
  double seconds;
  const char* driver;  ///< Null stores the device's.
} troika_tuning_entry;
TROIKA_API troika_status troika_tuning_entry_init(troika_tuning_entry* entry, size_t struct_size);

/// The stored variant, or "" if there is none.
TROIKA_API troika_status troika_tuning_find(const troika_device* device, const char* operation,
                                            const char* problem_class, char* text, size_t capacity,
                                            size_t* length);
/// Whether troika_tuning_find can find anything for this device.
TROIKA_API troika_status troika_tuning_has(const troika_device* device, int* has);
/// 0 makes this open device ignore the file, and 1 makes it read the file anew.
TROIKA_API troika_status troika_tuning_use(const troika_device* device, int use);
/// "" if tuning is off.
TROIKA_API troika_status troika_tuning_get_path(char* text, size_t capacity, size_t* length);
TROIKA_API troika_status troika_tuning_store(const troika_device* device, const troika_tuning_entry* entry);
/// Removes the entries that match. A null name matches every one.
TROIKA_API troika_status troika_tuning_clear(const troika_device* device, const char* operation,
                                             const char* problem_class, size_t* removed);

/// The device's entries, read from the file now.
TROIKA_API troika_status troika_tuning_list_create(const troika_device* device, troika_tuning_list** list);
TROIKA_API troika_status troika_tuning_list_get_count(const troika_tuning_list* list, size_t* count);
/// The entry's strings are valid while `list` is.
TROIKA_API troika_status troika_tuning_list_get_entry(const troika_tuning_list* list, size_t index,
                                                      troika_tuning_entry* entry);
TROIKA_API void troika_tuning_list_release(troika_tuning_list* list);

// ---- Probes and profiles, as in troika/profile.hpp

/// As troika::ProbeOptions.
typedef struct troika_probe_options {
  size_t struct_size;
  const char* const* groups;
  size_t group_count;  ///< 0 means all.
  double seconds;
} troika_probe_options;
TROIKA_API troika_status troika_probe_options_init(troika_probe_options* options, size_t struct_size);

/// As troika::Measurement.
typedef struct troika_measurement {
  size_t struct_size;
  const char* name;
  double value;
  const char* unit;
} troika_measurement;

TROIKA_API troika_status troika_probe_groups(troika_string_list** groups);
TROIKA_API troika_status troika_probe(const troika_device* device, const troika_probe_options* options,
                                      troika_profile** profile);
/// The device that was measured. The strings are valid while `profile` is, here and in a measurement.
TROIKA_API troika_status troika_profile_get_device_info(const troika_profile* profile,
                                                        troika_device_info* info);
TROIKA_API troika_status troika_profile_get_count(const troika_profile* profile, size_t* count);
TROIKA_API troika_status troika_profile_get_measurement(const troika_profile* profile, size_t index,
                                                        troika_measurement* measurement);
/// The value of a measurement, or 0 if the profile lacks it.
TROIKA_API troika_status troika_profile_find(const troika_profile* profile, const char* name, double* value);
TROIKA_API troika_status troika_profile_store(const troika_profile* profile);
/// Null if none is stored.
TROIKA_API troika_status troika_profile_get_stored(const troika_device* device, troika_profile** profile);
TROIKA_API troika_status troika_profile_save(const char* path, const troika_profile* const* profiles,
                                             size_t count);
/// One of a file's profiles, or null if `index` is past the last.
TROIKA_API troika_status troika_profile_load(const char* path, size_t index, troika_profile** profile);
TROIKA_API void troika_profile_release(troika_profile* profile);

// ---- The host's own resources. troika/interop/*.hpp say how long each must live, and how long Troika's do.

/// `stream` is a cudaStream_t or CUstream; null is the default stream of this thread's current context.
TROIKA_API troika_status troika_cuda_borrow_stream(void* stream, troika_queue** queue);
TROIKA_API troika_status troika_cuda_borrow_memory(const troika_device* device, void* pointer, size_t bytes,
                                                   troika_buffer** buffer);
TROIKA_API troika_status troika_cuda_get_context(const troika_device* device, void** context);
TROIKA_API troika_status troika_cuda_get_stream(const troika_queue* queue, void** stream);
TROIKA_API troika_status troika_cuda_get_pointer(const troika_buffer* buffer, void** pointer);

/// Here the void pointers are a cl_context, a cl_device_id, a cl_command_queue and a cl_mem.
TROIKA_API troika_status troika_opencl_borrow_context(void* context, void* device_id, troika_device** device);
TROIKA_API troika_status troika_opencl_borrow_queue(void* command_queue, troika_queue** queue);
TROIKA_API troika_status troika_opencl_borrow_memory(const troika_device* device, void* memory,
                                                     troika_buffer** buffer);
TROIKA_API troika_status troika_opencl_get_context(const troika_device* device, void** context);
TROIKA_API troika_status troika_opencl_get_device(const troika_device* device, void** device_id);
TROIKA_API troika_status troika_opencl_get_queue(const troika_queue* queue, void** command_queue);
TROIKA_API troika_status troika_opencl_get_memory(const troika_buffer* buffer, void** memory);

/// These are for the CPU backend.
TROIKA_API troika_status troika_host_borrow_memory(const troika_device* device, void* pointer, size_t bytes,
                                                   troika_buffer** buffer);
/// An array of the device "cpu" whose element (0, ..., 0) is at `origin`. Null strides mean row-major.
TROIKA_API troika_status troika_host_borrow_array(void* origin, troika_type type, int rank,
                                                  const int64_t* shape, const int64_t* byte_strides,
                                                  troika_array** array);
TROIKA_API troika_status troika_host_get_pointer(const troika_buffer* buffer, void** pointer);

/// `arena` is the address of a tbb::task_arena. Troika's is valid until the device closes or its thread limit
/// is set.
TROIKA_API troika_status troika_tbb_borrow_arena(void* arena, troika_device** device);
TROIKA_API troika_status troika_tbb_get_arena(const troika_device* device, void** arena);

// ---- Operations. Each queues its work and returns. Null options mean the defaults.

/// Copies between any views, broadcasting the source and converting to the target's type.
TROIKA_API troika_status troika_copy(const troika_queue* queue, const troika_array* source,
                                     const troika_array* target);
/// Sets every element to the number at `value`, converted. `type` is that number's: any but F16 and BF16.
TROIKA_API troika_status troika_fill(const troika_queue* queue, troika_type type, const void* value,
                                     const troika_array* target);

/// As troika::ElementwiseOp.
typedef int troika_elementwise_op;
enum {
  TROIKA_ELEMENTWISE_ADD = 0,
  TROIKA_ELEMENTWISE_SUBTRACT = 1,
  TROIKA_ELEMENTWISE_MULTIPLY = 2,
  TROIKA_ELEMENTWISE_DIVIDE = 3,
  TROIKA_ELEMENTWISE_FMA = 4,
  TROIKA_ELEMENTWISE_MINIMUM = 5,
  TROIKA_ELEMENTWISE_MAXIMUM = 6,
  TROIKA_ELEMENTWISE_ABS = 7,
  TROIKA_ELEMENTWISE_SQRT = 8,
  TROIKA_ELEMENTWISE_EXP = 9,
  TROIKA_ELEMENTWISE_LOG = 10,
  TROIKA_ELEMENTWISE_TANH = 11,
  TROIKA_ELEMENTWISE_HYPOT = 12,
  TROIKA_ELEMENTWISE_EQUAL = 13,
  TROIKA_ELEMENTWISE_NOT_EQUAL = 14,
  TROIKA_ELEMENTWISE_LESS = 15,
  TROIKA_ELEMENTWISE_LESS_EQUAL = 16,
  TROIKA_ELEMENTWISE_GREATER = 17,
  TROIKA_ELEMENTWISE_GREATER_EQUAL = 18,
  TROIKA_ELEMENTWISE_WHERE = 19,
  TROIKA_ELEMENTWISE_CONJUGATE = 20,
  TROIKA_ELEMENTWISE_UNIT_PHASE = 21
};

/// A constant string such as "less_equal".
TROIKA_API troika_status troika_elementwise_op_get_name(troika_elementwise_op op, const char** name);
TROIKA_API troika_status troika_elementwise_op_parse(const char* name, troika_elementwise_op* op);
TROIKA_API troika_status troika_elementwise_op_get_input_count(troika_elementwise_op op, size_t* count);

/// An array or, if that is null, the number at `value`, as troika_fill takes one.
typedef struct troika_operand {
  const troika_array* array;
  troika_type type;
  const void* value;
} troika_operand;

/// Applies `op` to the inputs, which are broadcast to the output's shape. `output` may be or overlap one.
TROIKA_API troika_status troika_elementwise(const troika_queue* queue, troika_elementwise_op op,
                                            size_t input_count, const troika_operand* inputs,
                                            const troika_array* output);
/// The shape that two others broadcast to. `result` needs room for the greater rank.
TROIKA_API troika_status troika_broadcast_shape(int first_rank, const int64_t* first, int second_rank,
                                                const int64_t* second, int* result_rank, int64_t* result);

typedef struct troika_histogram_options {
  size_t struct_size;
  int has_range;  ///< 0 by default, which takes the least and the greatest value for `low` and `high`.
  double low;
  double high;
} troika_histogram_options;
TROIKA_API troika_status troika_histogram_options_init(troika_histogram_options* options, size_t struct_size);

/// numpy.histogram of a real array, with an equal bin for each element of the I64 or U64 vector `counts`.
TROIKA_API troika_status troika_histogram(const troika_queue* queue, const troika_array* input,
                                          const troika_array* counts,
                                          const troika_histogram_options* options);
/// The same for bins between `edges`, a real vector that never falls and is one longer than `counts`.
TROIKA_API troika_status troika_histogram_with_edges(const troika_queue* queue, const troika_array* input,
                                                     const troika_array* edges, const troika_array* counts);
/// Fills the F32 or F64 vector `edges` with those of the equal bins.
TROIKA_API troika_status troika_histogram_edges(const troika_queue* queue, const troika_array* input,
                                                const troika_array* edges,
                                                const troika_histogram_options* options);

/// As troika::TakeMode.
typedef int troika_take_mode;
enum { TROIKA_TAKE_FILL = 0, TROIKA_TAKE_WRAP = 1, TROIKA_TAKE_CLIP = 2, TROIKA_TAKE_RAISE = 3 };

typedef struct troika_take_options {
  size_t struct_size;
  int axis;                ///< TROIKA_ALL_AXES by default, which counts in row-major order.
  troika_take_mode mode;   ///< TROIKA_TAKE_FILL by default.
  troika_type fill_type;   ///< That of the number at `fill_value`, as in troika_fill.
  const void* fill_value;  ///< Null by default, which means NaN, or 0 for integers.
} troika_take_options;
TROIKA_API troika_status troika_take_options_init(troika_take_options* options, size_t struct_size);

/// numpy.take. `output` has the input's type and troika_take_shape.
TROIKA_API troika_status troika_take(const troika_queue* queue, const troika_array* input,
                                     const troika_array* indices, const troika_array* output,
                                     const troika_take_options* options);
/// `result` needs room for TROIKA_MAX_RANK extents.
TROIKA_API troika_status troika_take_shape(int input_rank, const int64_t* input, int indices_rank,
                                           const int64_t* indices, int axis, int* result_rank,
                                           int64_t* result);

/// How F32 and C32 inputs may be multiplied, as troika::Precision.
typedef int troika_precision;
enum { TROIKA_PRECISION_FULL = 0, TROIKA_PRECISION_TF32 = 1, TROIKA_PRECISION_SPLIT = 2 };

/// A constant string such as "tf32".
TROIKA_API troika_status troika_precision_get_name(troika_precision precision, const char** name);
TROIKA_API troika_status troika_precision_parse(const char* name, troika_precision* precision);

typedef struct troika_matmul_options {
  size_t struct_size;
  double alpha;       ///< 1 by default.
  double beta;        ///< 0 by default, at which `c` is never read.
  double alpha_imag;  ///< Like beta_imag, an imaginary part, for complex matrices. 0 by default.
  double beta_imag;
  troika_precision precision;  ///< TROIKA_PRECISION_FULL by default.
  const char* variant;         ///< One of troika_matmul_variants, or null for the library's choice.
  int reproducible;            ///< The same bits on every device. One that cannot keep to that refuses.
} troika_matmul_options;
TROIKA_API troika_status troika_matmul_options_init(troika_matmul_options* options, size_t struct_size);

/// c = alpha * a * b + beta * c.
TROIKA_API troika_status troika_matmul(const troika_queue* queue, const troika_array* a,
                                       const troika_array* b, const troika_array* c,
                                       const troika_matmul_options* options);
/// `permitted` if this device has it, else TROIKA_PRECISION_FULL.
TROIKA_API troika_status troika_matmul_precision(const troika_device* device, troika_precision permitted,
                                                 troika_precision* precision);
/// The names of the kernels that this device may use for inputs of `type`.
TROIKA_API troika_status troika_matmul_variants(const troika_device* device, troika_type type,
                                                troika_precision permitted, troika_string_list** variants);

typedef int troika_reduce_op;
enum {
  TROIKA_REDUCE_SUM = 0,
  TROIKA_REDUCE_MIN = 1,
  TROIKA_REDUCE_MAX = 2,
  TROIKA_REDUCE_MEAN = 3,
  TROIKA_REDUCE_VARIANCE = 4,
  TROIKA_REDUCE_ARGMIN = 5,
  TROIKA_REDUCE_ARGMAX = 6,
  TROIKA_REDUCE_NORM = 7
};

/// In place of an axis, for a reduction, a scan or a take over the whole array. Other negative axes count
/// from the last.
enum { TROIKA_ALL_AXES = -32767 };

/// A constant string such as "argmax".
TROIKA_API troika_status troika_reduce_op_get_name(troika_reduce_op op, const char** name);
TROIKA_API troika_status troika_reduce_op_parse(const char* name, troika_reduce_op* op);

typedef struct troika_reduce_options {
  size_t struct_size;
  troika_reduce_op op;  ///< The sum by default.
  int axis;             ///< TROIKA_ALL_AXES by default.
  int ddof;             ///< A variance of n values divides by n - ddof. 0 by default.
  int reproducible;     ///< As in troika_matmul_options.
} troika_reduce_options;
TROIKA_API troika_status troika_reduce_options_init(troika_reduce_options* options, size_t struct_size);

/// `output` has troika_reduce_shape, or keeps the reduced axes with extent 1. It has troika_reduce_type, or
/// F32 where that is a real floating type.
TROIKA_API troika_status troika_reduce(const troika_queue* queue, const troika_array* input,
                                       const troika_array* output, const troika_reduce_options* options);
/// The result's rank, and that many extents. `result` needs room for rank - 1; it may be null if none is due.
TROIKA_API troika_status troika_reduce_shape(int rank, const int64_t* shape, int axis, int* result_rank,
                                             int64_t* result);
/// NumPy's type for the result.
TROIKA_API troika_status troika_reduce_type(troika_type input, troika_reduce_op op, troika_type* result);

typedef struct troika_dot_options {
  size_t struct_size;
  int axis;          ///< TROIKA_ALL_AXES by default.
  int conjugate;     ///< Whether complex `a` is conjugated, as in numpy.vdot.
  int reproducible;  ///< As in troika_matmul_options.
} troika_dot_options;
TROIKA_API troika_status troika_dot_options_init(troika_dot_options* options, size_t struct_size);

/// The sum of the products of two arrays of one shape and type. `output` is as for troika_reduce, with
/// troika_dot_type.
TROIKA_API troika_status troika_dot(const troika_queue* queue, const troika_array* a, const troika_array* b,
                                    const troika_array* output, const troika_dot_options* options);
TROIKA_API troika_status troika_dot_type(troika_type input, troika_type* result);

typedef struct troika_scan_options {
  size_t struct_size;
  int exclusive;     ///< Whether each sum leaves its own element out.
  int axis;          ///< TROIKA_ALL_AXES by default, which adds in row-major order.
  int reproducible;  ///< As in troika_matmul_options.
} troika_scan_options;
TROIKA_API troika_status troika_scan_options_init(troika_scan_options* options, size_t struct_size);

/// numpy.cumsum. `output` has troika_scan_type, or the input's type, in which integers wrap. It may be
/// `input` itself.
TROIKA_API troika_status troika_scan(const troika_queue* queue, const troika_array* input,
                                     const troika_array* output, const troika_scan_options* options);
TROIKA_API troika_status troika_scan_type(troika_type input, troika_type* result);

typedef struct troika_sort_options {
  size_t struct_size;
  int descending;
  int axis;  ///< -1 by default, the last.
} troika_sort_options;
TROIKA_API troika_status troika_sort_options_init(troika_sort_options* options, size_t struct_size);

/// A stable sort of 32- or 64-bit integers or reals, with NaNs last. An output may be its input itself.
TROIKA_API troika_status troika_sort(const troika_queue* queue, const troika_array* keys,
                                     const troika_array* output, const troika_sort_options* options);
/// Moves each value, of any type, with its key.
TROIKA_API troika_status troika_sort_pairs(const troika_queue* queue, const troika_array* keys,
                                           const troika_array* values, const troika_array* sorted_keys,
                                           const troika_array* sorted_values,
                                           const troika_sort_options* options);
/// The indices along the axis that would sort `keys`.
TROIKA_API troika_status troika_argsort(const troika_queue* queue, const troika_array* keys,
                                        const troika_array* indices, const troika_sort_options* options);

/// Each troika_random function fills `output` with elements `offset` onwards of the sequence that `seed`
/// names. Both are 0 by default. Every device gives the same bits.
typedef struct troika_random_options {
  size_t struct_size;
  uint64_t seed;
  uint64_t offset;
} troika_random_options;
TROIKA_API troika_status troika_random_options_init(troika_random_options* options, size_t struct_size);

/// Integers of any type, each of whose values is as likely.
TROIKA_API troika_status troika_random_bits(const troika_queue* queue, const troika_array* output,
                                            const troika_random_options* options);
/// Integers from `low` up to but not including `high`.
TROIKA_API troika_status troika_random_integers(const troika_queue* queue, int64_t low, int64_t high,
                                                const troika_array* output,
                                                const troika_random_options* options);

typedef struct troika_uniform_options {
  size_t struct_size;
  uint64_t seed;
  uint64_t offset;
  double low;   ///< 0 by default.
  double high;  ///< 1 by default, and never reached.
} troika_uniform_options;
TROIKA_API troika_status troika_uniform_options_init(troika_uniform_options* options, size_t struct_size);

typedef struct troika_normal_options {
  size_t struct_size;
  uint64_t seed;
  uint64_t offset;
  double mean;       ///< 0 by default.
  double deviation;  ///< 1 by default.
} troika_normal_options;
TROIKA_API troika_status troika_normal_options_init(troika_normal_options* options, size_t struct_size);

/// F32 or F64 values.
TROIKA_API troika_status troika_random_uniform(const troika_queue* queue, const troika_array* output,
                                               const troika_uniform_options* options);
TROIKA_API troika_status troika_random_normal(const troika_queue* queue, const troika_array* output,
                                              const troika_normal_options* options);

/// Which direction is divided by n, the number of points in one transform. The names are numpy.fft's.
typedef int troika_fft_norm;
enum {
  TROIKA_FFT_NORM_BACKWARD = 0,  ///< The inverse.
  TROIKA_FFT_NORM_ORTHO = 1,     ///< Both, by the square root of n.
  TROIKA_FFT_NORM_FORWARD = 2    ///< The forward transform.
};

typedef struct troika_fft_options {
  size_t struct_size;
  int inverse;
  int axis_count;             ///< None means the last axis.
  int axes[TROIKA_MAX_RANK];  ///< A real signal's spectrum is halved along the one that is listed last.
  troika_fft_norm norm;       ///< TROIKA_FFT_NORM_BACKWARD by default.
  int reproducible;           ///< As in troika_matmul_options.
} troika_fft_options;
TROIKA_API troika_status troika_fft_options_init(troika_fft_options* options, size_t struct_size);

/// The discrete Fourier transform along the chosen axes, of any lengths. The others are a batch. The types
/// choose the kind: complex to complex, real to complex, or with `inverse` complex to real. A halved axis of
/// n points has n / 2 + 1 in the spectrum.
TROIKA_API troika_status troika_fft(const troika_queue* queue, const troika_array* input,
                                    const troika_array* output, const troika_fft_options* options);

typedef struct troika_fft_plan_info {
  size_t struct_size;
  troika_type input_type;
  troika_type output_type;
  int rank;    ///< Of both.
  int passes;  ///< How many times the data goes through memory.
  int64_t input_shape[TROIKA_MAX_RANK];
  int64_t output_shape[TROIKA_MAX_RANK];
  size_t workspace_bytes;  ///< The most scratch memory that a call on contiguous arrays takes from its queue.
} troika_fft_plan_info;

/// A plan serves any number of queues and threads at once. `type` and `shape` are the signal's: the input of
/// a forward transform, and the output of an inverse. `type` is C32, C64, F32 or F64.
TROIKA_API troika_status troika_fft_plan_create(const troika_device* device, troika_type type, int rank,
                                                const int64_t* shape, const troika_fft_options* options,
                                                troika_fft_plan** plan);
TROIKA_API troika_status troika_fft_plan_get_info(const troika_fft_plan* plan, troika_fft_plan_info* info);
TROIKA_API troika_status troika_fft_plan_get_device(const troika_fft_plan* plan, troika_device** device);
TROIKA_API void troika_fft_plan_release(troika_fft_plan* plan);
/// As troika_fft, for arrays of the plan's types and shapes.
TROIKA_API troika_status troika_fft_with_plan(const troika_queue* queue, const troika_array* input,
                                              const troika_array* output, const troika_fft_plan* plan);

typedef struct troika_spectral_filter_options {
  size_t struct_size;
  int axis_count;  ///< These two are as in troika_fft_options.
  int axes[TROIKA_MAX_RANK];
  int reproducible;  ///< As in troika_matmul_options.
} troika_spectral_filter_options;
TROIKA_API troika_status troika_spectral_filter_options_init(troika_spectral_filter_options* options,
                                                             size_t struct_size);

/// The inverse transform of `response` times the transform of `input`. `output` has the input's type and
/// shape. `response` is real or complex, of the same precision, and is broadcast to the spectrum's shape.
TROIKA_API troika_status troika_spectral_filter(const troika_queue* queue, const troika_array* input,
                                                const troika_array* response, const troika_array* output,
                                                const troika_spectral_filter_options* options);

/// The weights are row-major, and valid while the handle that gave them is.
typedef struct troika_filter_info {
  size_t struct_size;
  int64_t rows;
  int64_t columns;
  const double* weights;
  int is_separable;  ///< Whether the weights are a column times a row, however the filter was made.
} troika_filter_info;

/// A copy of the row-major `weights`. A filter serves any device.
TROIKA_API troika_status troika_filter_create(int64_t rows, int64_t columns, const double* weights,
                                              troika_filter** filter);
/// The filter whose weight (j, i) is column_weights[j] * row_weights[i].
TROIKA_API troika_status troika_filter_separable(int64_t rows, const double* column_weights, int64_t columns,
                                                 const double* row_weights, troika_filter** filter);
TROIKA_API troika_status troika_filter_gaussian(double sigma, troika_filter** filter);
TROIKA_API troika_status troika_filter_box(int64_t side, troika_filter** filter);
TROIKA_API troika_status troika_filter_sobel_x(troika_filter** filter);
TROIKA_API troika_status troika_filter_sobel_y(troika_filter** filter);
TROIKA_API troika_status troika_filter_laplacian(troika_filter** filter);
TROIKA_API troika_status troika_filter_sharpen(troika_filter** filter);
TROIKA_API troika_status troika_filter_get_info(const troika_filter* filter, troika_filter_info* info);
TROIKA_API void troika_filter_release(troika_filter* filter);

/// What lies outside the image, by scipy.ndimage's names.
typedef int troika_border;
enum {
  TROIKA_BORDER_REFLECT = 0,
  TROIKA_BORDER_CONSTANT = 1,
  TROIKA_BORDER_NEAREST = 2,
  TROIKA_BORDER_MIRROR = 3,
  TROIKA_BORDER_WRAP = 4
};

typedef int troika_convolve_method;
enum { TROIKA_CONVOLVE_AUTOMATIC = 0, TROIKA_CONVOLVE_DIRECT = 1, TROIKA_CONVOLVE_FFT = 2 };

typedef struct troika_convolve_options {
  size_t struct_size;
  troika_border border;           ///< TROIKA_BORDER_REFLECT by default.
  int correlate;                  ///< Leaves the filter unflipped.
  double border_value;            ///< For TROIKA_BORDER_CONSTANT.
  troika_convolve_method method;  ///< TROIKA_CONVOLVE_AUTOMATIC by default.
  int reproducible;               ///< As in troika_matmul_options.
} troika_convolve_options;
TROIKA_API troika_status troika_convolve_options_init(troika_convolve_options* options, size_t struct_size);

/// scipy.ndimage.convolve of an image of U8, U16, F32 or F64: (rows, columns), (rows, columns, channels) or
/// (batch, rows, columns, channels). `output` has its type, rounded and saturated, or F32 for an integer
/// image.
TROIKA_API troika_status troika_convolve(const troika_queue* queue, const troika_array* image,
                                         const troika_filter* filter, const troika_array* output,
                                         const troika_convolve_options* options);

// ---- Sparse matrices and solvers, as in troika/sparse.hpp and troika/solve.hpp

/// A format's three vectors, `first`, `second` and `values`, are rows, columns and values for COO; offsets,
/// columns and values for CSR; and offsets, rows and values for CSC.
typedef int troika_sparse_format;
enum { TROIKA_SPARSE_COO = 0, TROIKA_SPARSE_CSR = 1, TROIKA_SPARSE_CSC = 2 };

typedef struct troika_sparse_info {
  size_t struct_size;
  int64_t rows;
  int64_t columns;
  int64_t entries;
  troika_type type;
} troika_sparse_info;

/// A copy of F32 or F64 entries in any order, with duplicates added. It waits for the queue, as the next two
/// do.
TROIKA_API troika_status troika_sparse_create(const troika_queue* queue, troika_sparse_format format,
                                              int64_t rows, int64_t columns, const troika_array* first,
                                              const troika_array* second, const troika_array* values,
                                              troika_sparse** matrix);
/// New arrays with I32 indices, sorted and without duplicates.
TROIKA_API troika_status troika_sparse_convert(const troika_queue* queue, const troika_sparse* matrix,
                                               troika_sparse_format format, troika_array** first,
                                               troika_array** second, troika_array** values);
TROIKA_API troika_status troika_sparse_transpose(const troika_queue* queue, const troika_sparse* matrix,
                                                 troika_sparse** transposed);
TROIKA_API troika_status troika_sparse_get_info(const troika_sparse* matrix, troika_sparse_info* info);
TROIKA_API void troika_sparse_release(troika_sparse* matrix);

typedef struct troika_spmv_options {
  size_t struct_size;
  double alpha;      ///< 1 by default.
  double beta;       ///< 0 by default, at which `y` is never read.
  int reproducible;  ///< As in troika_matmul_options.
} troika_spmv_options;
TROIKA_API troika_status troika_spmv_options_init(troika_spmv_options* options, size_t struct_size);

/// y = alpha * a * x + beta * y, for vectors or for matrices with a vector in each column.
TROIKA_API troika_status troika_spmv(const troika_queue* queue, const troika_sparse* a, const troika_array* x,
                                     const troika_array* y, const troika_spmv_options* options);

/// As troika::TriangularOptions. Every field is 0 by default.
typedef struct troika_triangular_options {
  size_t struct_size;
  int upper;
  int unit_diagonal;
  int reproducible;
} troika_triangular_options;
TROIKA_API troika_status troika_triangular_options_init(troika_triangular_options* options,
                                                        size_t struct_size);

/// The analysis of one triangle of a square matrix. It waits for the queue.
TROIKA_API troika_status troika_triangular_plan_create(const troika_queue* queue, const troika_sparse* matrix,
                                                       const troika_triangular_options* options,
                                                       troika_triangular_plan** plan);
TROIKA_API troika_status troika_triangular_plan_get_levels(const troika_triangular_plan* plan,
                                                           int64_t* levels);
TROIKA_API void troika_triangular_plan_release(troika_triangular_plan* plan);
/// Solves triangle * x = b. `x` may be `b`.
TROIKA_API troika_status troika_solve_triangular(const troika_queue* queue,
                                                 const troika_triangular_plan* plan, const troika_array* b,
                                                 const troika_array* x);

typedef int troika_solve_method;
enum { TROIKA_SOLVE_CG = 0, TROIKA_SOLVE_BICGSTAB = 1 };

typedef int troika_preconditioning;
enum {
  TROIKA_PRECONDITION_NONE = 0,
  TROIKA_PRECONDITION_JACOBI = 1,
  TROIKA_PRECONDITION_IC0 = 2,
  TROIKA_PRECONDITION_ILU0 = 3
};

/// As troika::SolveStop.
typedef int troika_solve_stop;
enum {
  TROIKA_STOP_CONVERGED = 0,
  TROIKA_STOP_ITERATION_LIMIT = 1,
  TROIKA_STOP_BREAKDOWN = 2,
  TROIKA_STOP_STAGNATED = 3,
  TROIKA_STOP_NOT_FINITE = 4
};

/// It waits for the queue. A bad pivot is refused with its row.
TROIKA_API troika_status troika_preconditioner_create(const troika_queue* queue, const troika_sparse* matrix,
                                                      troika_preconditioning preconditioning,
                                                      troika_preconditioner** preconditioner);
TROIKA_API void troika_preconditioner_release(troika_preconditioner* preconditioner);
TROIKA_API troika_status troika_precondition(const troika_queue* queue,
                                             const troika_preconditioner* preconditioner,
                                             const troika_array* input, const troika_array* output);
/// What suits the matrix, by its symmetry and its diagonal.
TROIKA_API troika_status troika_choose_solver(const troika_queue* queue, const troika_sparse* matrix,
                                              troika_solve_method* method,
                                              troika_preconditioning* preconditioning);

/// Any result but 0 ends the solve with TROIKA_ERROR_NO_CONVERGENCE, and leaves `x` as it was.
typedef int (*troika_solve_progress)(int64_t iterations, double residual, void* user_data);

/// As troika::SolveOptions.
typedef struct troika_solve_options {
  size_t struct_size;
  troika_solve_method method;  ///< TROIKA_SOLVE_BICGSTAB by default.
  int has_guess;
  int must_converge;  ///< 1 by default.
  int reproducible;
  const troika_preconditioner* preconditioner;  ///< Null by default, as is on_progress.
  double tolerance;                             ///< -1 by default, which means 1e-8 in F64 and 1e-5 in F32.
  int64_t max_iterations;                       ///< -1 by default, which means 100 times the rows.
  troika_solve_progress on_progress;
  void* user_data;
} troika_solve_options;
TROIKA_API troika_status troika_solve_options_init(troika_solve_options* options, size_t struct_size);

typedef struct troika_solve_report {
  size_t struct_size;
  int64_t iterations;
  int64_t restarts;
  double residual;  ///< |b - a x| / |b|, worked out from the final x.
  troika_solve_stop stop;
} troika_solve_report;

/// Solves a * x = b, and waits. `report` may be null. It is filled after TROIKA_ERROR_NO_CONVERGENCE too.
TROIKA_API troika_status troika_solve(const troika_queue* queue, const troika_sparse* a,
                                      const troika_array* b, const troika_array* x,
                                      const troika_solve_options* options, troika_solve_report* report);

// ---- Several devices, as in troika/group.hpp

/// As troika::GroupOptions.
typedef struct troika_group_options {
  size_t struct_size;
  size_t chunk_bytes;  ///< 64 MiB by default.
  size_t pinned_count;
  const troika_pinned_buffer* const* pinned;
} troika_group_options;
TROIKA_API troika_status troika_group_options_init(troika_group_options* options, size_t struct_size);

/// `specs` is a list such as "cuda:0,cpu".
TROIKA_API troika_status troika_group_open(const char* specs, const troika_group_options* options,
                                           troika_group** group);
TROIKA_API void troika_group_release(troika_group* group);

/// The operations of these names, on arrays of the CPU backend. Each returns with its result in place.
TROIKA_API troika_status troika_group_matmul(const troika_group* group, const troika_array* a,
                                             const troika_array* b, const troika_array* c,
                                             const troika_matmul_options* options);
TROIKA_API troika_status troika_group_reduce(const troika_group* group, const troika_array* input,
                                             const troika_array* output,
                                             const troika_reduce_options* options);
TROIKA_API troika_status troika_group_dot(const troika_group* group, const troika_array* a,
                                          const troika_array* b, const troika_array* output,
                                          const troika_dot_options* options);
TROIKA_API troika_status troika_group_convolve(const troika_group* group, const troika_array* image,
                                               const troika_filter* filter, const troika_array* output,
                                               const troika_convolve_options* options);
TROIKA_API troika_status troika_group_fft(const troika_group* group, const troika_array* input,
                                          const troika_array* output, const troika_fft_options* options);

// ---- Occupancy, as in troika/occupancy.hpp

/// As troika::Architecture: a GPU by its specification. Fill one in for a chip that the library does not
/// know.
typedef struct troika_architecture {
  size_t struct_size;
  char name[16];  ///< Such as "sm_90".
  char card[64];  ///< The product that has this many multiprocessors and this clock.
  int multiprocessors;
  int clock_mhz;
  int processors;  ///< This and the rest are for one multiprocessor.
  int f64_processors;
  int operations_per_clock;
  int warp_width;
  int max_warps;
  int max_blocks;
  int max_block_threads;
  int registers;
  int max_thread_registers;
  int register_unit;
  int warp_unit;
  int registers_by_block;
  size_t shared_bytes;
  size_t max_block_shared_bytes;
  size_t reserved_shared_bytes;
  size_t shared_unit;
} troika_architecture;
TROIKA_API troika_status troika_architecture_init(troika_architecture* architecture, size_t struct_size);

TROIKA_API troika_status troika_architecture_names(troika_string_list** names);
/// By compute capability, such as "sm_90", or by chip or family, such as "g80" or "hopper".
TROIKA_API troika_status troika_architecture_named(const char* name, troika_architecture* architecture);
/// TROIKA_ERROR_UNSUPPORTED for all but an NVIDIA GPU of a known generation.
TROIKA_API troika_status troika_architecture_of(const troika_device* device,
                                                troika_architecture* architecture);
/// These two are for the whole chip. `type` is F32 or F64.
TROIKA_API troika_status troika_architecture_get_resident_threads(const troika_architecture* architecture,
                                                                  int64_t* threads);
TROIKA_API troika_status troika_architecture_get_peak_flops(const troika_architecture* architecture,
                                                            troika_type type, double* flops);

typedef int troika_resource;
enum {
  TROIKA_RESOURCE_WARPS = 0,
  TROIKA_RESOURCE_BLOCKS = 1,
  TROIKA_RESOURCE_REGISTERS = 2,
  TROIKA_RESOURCE_SHARED_MEMORY = 3
};

/// What one multiprocessor holds at once.
typedef struct troika_occupancy {
  size_t struct_size;
  double fraction;  ///< Of the most warps that it can hold.
  int blocks;       ///< 0 if even one block is too large to launch.
  int warps;
  int threads;
  troika_resource limit;
  int blocks_by_warps;  ///< These three are what each resource alone allows, or -1 if a block does not use
                        ///< it.
  int blocks_by_registers;
  int blocks_by_shared_memory;
} troika_occupancy;

/// For blocks of `threads` threads with `registers` each, where 0 limits nothing.
TROIKA_API troika_status troika_block_occupancy(const troika_architecture* architecture, int threads,
                                                int registers, size_t shared_bytes, troika_occupancy* result);
/// TROIKA_ERROR_UNSUPPORTED where the architecture or the kernel's registers are unknown.
TROIKA_API troika_status troika_kernel_occupancy(const troika_kernel* kernel, const troika_launch* launch,
                                                 troika_occupancy* result);

// ---- Predictions, as in troika/work.hpp and troika/predict.hpp

/// As troika::Work: what one call of a kernel costs on any device.
typedef struct troika_work {
  size_t struct_size;
  double flops;
  double bytes;  ///< Read from global memory and written to it.
  double input_bytes;
  double output_bytes;
  double threads;  ///< How many could work at once. 0 means more than any device has.
  double coupled_bytes;
  size_t block_shared_bytes;
  troika_type type;   ///< Of the arithmetic. TROIKA_TYPE_F32 by default.
  int block_threads;  ///< 0 if the kernel suits its blocks to the device.
  int launches;       ///< 1 by default.
  char kernel[124];   ///< Its name among a profile's timings.
} troika_work;
TROIKA_API troika_status troika_work_init(troika_work* work, size_t struct_size);

/// The work of the built-in operations, for dense arrays of these types and shapes. A reduction's `axis`
/// may be TROIKA_ALL_AXES. A transform's `type` and `shape` are the signal's.
TROIKA_API troika_status troika_matmul_work(troika_type type, int a_rank, const int64_t* a_shape, int b_rank,
                                            const int64_t* b_shape, troika_precision precision,
                                            troika_work* work);
TROIKA_API troika_status troika_reduce_work(troika_reduce_op op, troika_type type, int rank,
                                            const int64_t* shape, int axis, troika_work* work);
TROIKA_API troika_status troika_dot_work(troika_type type, int rank, const int64_t* shape, int axis,
                                         troika_work* work);
TROIKA_API troika_status troika_fft_work(troika_type type, int rank, const int64_t* shape,
                                         const troika_fft_options* options, troika_work* work);
TROIKA_API troika_status troika_spectral_filter_work(troika_type type, int rank, const int64_t* shape,
                                                     const troika_spectral_filter_options* options,
                                                     troika_work* work);
TROIKA_API troika_status troika_convolve_work(troika_type type, int rank, const int64_t* shape,
                                              const troika_filter* filter, troika_work* work);
/// `result` is the output's type.
TROIKA_API troika_status troika_scan_work(troika_type type, int rank, const int64_t* shape,
                                          troika_type result, troika_work* work);
TROIKA_API troika_status troika_sort_work(troika_type type, int rank, const int64_t* shape, int axis,
                                          troika_work* work);
TROIKA_API troika_status troika_sort_pairs_work(troika_type type, int rank, const int64_t* shape, int axis,
                                                troika_type values, troika_work* work);
TROIKA_API troika_status troika_argsort_work(troika_type type, int rank, const int64_t* shape, int axis,
                                             troika_work* work);
TROIKA_API troika_status troika_elementwise_work(troika_elementwise_op op, troika_type type, int rank,
                                                 const int64_t* shape, troika_work* work);
TROIKA_API troika_status troika_histogram_work(troika_type type, int rank, const int64_t* shape, int64_t bins,
                                               troika_work* work);
TROIKA_API troika_status troika_take_work(troika_type type, int input_rank, const int64_t* input,
                                          int indices_rank, const int64_t* indices, int axis,
                                          troika_work* work);
TROIKA_API troika_status troika_spmv_work(troika_type type, int64_t rows, int64_t columns, int64_t entries,
                                          int64_t vectors, troika_work* work);
TROIKA_API troika_status troika_solve_work(troika_type type, int64_t rows, int64_t entries,
                                           troika_solve_method method, troika_preconditioning preconditioning,
                                           int64_t iterations, troika_work* work);

/// Names one of the troika_random functions.
typedef int troika_distribution;
enum {
  TROIKA_DISTRIBUTION_BITS = 0,
  TROIKA_DISTRIBUTION_INTEGERS = 1,
  TROIKA_DISTRIBUTION_UNIFORM = 2,
  TROIKA_DISTRIBUTION_NORMAL = 3
};
TROIKA_API troika_status troika_random_work(troika_distribution distribution, troika_type type, int rank,
                                            const int64_t* shape, troika_work* work);

/// As troika::DeviceModel.
typedef struct troika_device_model {
  size_t struct_size;
  int multiprocessors;
  int processors;       ///< q_max.
  int warp_width;       ///< q_warp.
  int is_measured;      ///< Whether `speed` and `access_cost` are, rather than estimated.
  size_t shared_bytes;  ///< M_s.
  double speed;         ///< S.
  double access_cost;   ///< K.
  double f64_cost;
  double launch_seconds;
  double wait_seconds;
  double transfer_seconds;
  double upload_rate;
  double download_rate;
  double startup_seconds;
} troika_device_model;

/// The stored profile of a device, or else one that has its description alone.
TROIKA_API troika_status troika_profile_of(const troika_device* device, troika_profile** profile);
TROIKA_API troika_status troika_profile_get_model(const troika_profile* profile, troika_device_model* model);

typedef struct troika_predict_options {
  size_t struct_size;
  int transfers;  ///< The inputs start on the host, and the output ends there. 1 by default.
  int startup;    ///< The device is not open yet. 1 by default.
  int64_t calls;  ///< How often the work is done between the transfers. 1 by default.
} troika_predict_options;
TROIKA_API troika_status troika_predict_options_init(troika_predict_options* options, size_t struct_size);

typedef int troika_bottleneck;
enum {
  TROIKA_BOTTLENECK_ARITHMETIC = 0,
  TROIKA_BOTTLENECK_MEMORY = 1,
  TROIKA_BOTTLENECK_LAUNCHES = 2,
  TROIKA_BOTTLENECK_TRANSFERS = 3,
  TROIKA_BOTTLENECK_STARTUP = 4
};

/// As troika::Prediction. Times are for all the calls.
typedef struct troika_prediction {
  size_t struct_size;
  double seconds;  ///< The sum of the next three. Infinite if there is an obstacle.
  double startup_seconds;
  double transfer_seconds;
  double kernel_seconds;
  double arithmetic_seconds;  ///< These three make kernel_seconds, before the profile's timings correct it.
  double memory_seconds;
  double launch_seconds;
  troika_bottleneck bottleneck;
  int is_calibrated;   ///< Whether the profile has timings of this kernel.
  char obstacle[256];  ///< Why the device cannot do the work, if it cannot.
} troika_prediction;

/// The profile may be another machine's.
TROIKA_API troika_status troika_predict(const troika_profile* profile, const troika_work* work,
                                        const troika_predict_options* options, troika_prediction* prediction);
/// These two take the least predicted time, and give TROIKA_ERROR_UNSUPPORTED if nothing can do the work.
TROIKA_API troika_status troika_choose_profile(const troika_profile* const* profiles, size_t count,
                                               const troika_work* work, const troika_predict_options* options,
                                               size_t* index);
TROIKA_API troika_status troika_choose_device(const troika_work* work, const troika_predict_options* options,
                                              troika_device** device);

#ifdef __cplusplus
}
#endif

#endif  // TROIKA_TROIKA_H
