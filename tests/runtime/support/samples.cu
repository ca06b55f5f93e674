// See samples.hpp. Both nvcc and NVRTC compile this file.
struct Record {
  signed char small;
  long long large;
  float values[3];
};

__constant__ int coefficients[4] = {1, 2, 3, 4};

__device__ unsigned global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// As CUtensorMap, which NVRTC has no header for.
struct alignas(64) TensorMap {
  unsigned long long opaque[16];
};

extern "C" {

__global__ void nothing() {}

__global__ void add(int* x, int amount) { x[global_index()] += amount; }

__global__ void append(int* x, int digit) { x[global_index()] = 10 * x[global_index()] + digit; }

__global__ void churn(unsigned* x, int rounds) {
  unsigned value = *x;
  for (int round = 0; round < rounds; ++round) value = (value ^ (value >> 7)) * 1664525 + 1;
  *x = value;
}

__global__ void locate(int* out) {
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned of_block = 100 * blockIdx.z + 10 * blockIdx.y + blockIdx.x;
  const unsigned of_thread = 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
  out[block * blockDim.z * blockDim.y * blockDim.x + thread] = 1000 * of_block + of_thread;
}

__global__ void reverse(int* x, int n) {
  extern __shared__ int shared[];
  x += blockIdx.x * n;
  for (int i = threadIdx.x; i < n; i += blockDim.x) shared[i] = x[i];
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) x[i] = shared[n - 1 - i];
}

__global__ void unpack(long long* out, signed char tiny, Record record, long long wide) {
  out[0] = tiny;
  out[1] = record.small;
  out[2] = record.large;
  out[3] = static_cast<long long>(record.values[2]);
  out[4] = wide;
}

__global__ void look_up(int* x, const int* table) { x[global_index()] = table[x[global_index()]]; }

__global__ void greet(int n) { printf("hello %d\n", n); }

__global__ void fault(int* /*x*/) { __trap(); }

// At most 64 threads a block, with 256 bytes of shared memory of their own.
__global__ void __launch_bounds__(64) rotate_64(int* x) {
  __shared__ int tile[64];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[(threadIdx.x + 1) % 64];
}

// The rest are for CUDA alone.

__global__ void read_coefficients(int* out) { out[threadIdx.x] = coefficients[threadIdx.x]; }

__global__ void wait_for_host(const volatile int* is_open) {
  while (*is_open == 0) __nanosleep(1000);
}

// The cluster's size and the block's rank in it, as two decimal digits.
__global__ void locate_in_cluster(int* out) {
  unsigned rank = 0;
  unsigned blocks = 1;
#if __CUDA_ARCH__ >= 900
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
#endif
  out[blockIdx.x] = 10 * blocks + rank;
}

// One thread loads the 4 x 8 box whose first element is (row, column), and stores it to `out`.
__global__ void load_box(const __grid_constant__ TensorMap map, int row, int column, int* out) {
#if __CUDA_ARCH__ >= 900
  constexpr int count = 4 * 8;
  __shared__ alignas(128) int box[count];
  __shared__ unsigned long long arrival;
  const auto target = static_cast<unsigned>(__cvta_generic_to_shared(box));
  const auto barrier = static_cast<unsigned>(__cvta_generic_to_shared(&arrival));
  for (int i = 0; i < count; ++i) box[i] = -1;
  asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier) : "memory");
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(4 * count)
               : "memory");
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], "
      "[%4];" ::"r"(target),
      "l"(&map), "r"(column), "r"(row), "r"(barrier)
      : "memory");
  for (unsigned done = 0; done == 0;) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], 0; selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(barrier)
        : "memory");
  }
  for (int i = 0; i < count; ++i) out[i] = box[i];
#else
  __trap();
#endif
}
}
