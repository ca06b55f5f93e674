// A CUDA application lends Troika its stream and its memory. An FFT then runs between two of its own
// kernels, with no copy and no wait. Usage: troika-example-cuda-stream [cuda:N]
#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <troika/fft.hpp>
#include <troika/interop/cuda.hpp>

namespace {

constexpr int length = 4096;
constexpr int frequency = 440;

__global__ void make_tone(float2* signal) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  sincospif(2.0F * (at * frequency % length) / length, &signal[at].y, &signal[at].x);
}

/// The spectrum of the tone is `length` in one bin and 0 in all the others.
__global__ void count_right_bins(const float2* spectrum, int* right) {
  const int bin = blockIdx.x * blockDim.x + threadIdx.x;
  if (hypotf(spectrum[bin].x - (bin == frequency ? length : 0), spectrum[bin].y) < 0.01F) atomicAdd(right, 1);
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

/// Queues the transform, in place, and returns at once.
void transform(const troika::Queue& queue, float2* signal) {
  const troika::Buffer memory = troika::borrow_cuda_memory(queue.device(), signal, length * sizeof(float2));
  const troika::Array array{memory, troika::Type::c32, {length}};
  troika::fft(queue, array, array);
}

}  // namespace

int main(int argc, char** argv) try {
  int ordinal = 0;
  if (argc > 1) std::sscanf(argv[1], "cuda:%d", &ordinal);
  check(cudaSetDevice(ordinal));
  cudaStream_t stream = nullptr;
  float2* signal = nullptr;
  int* counter = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  check(cudaMalloc(&signal, length * sizeof(float2)));
  check(cudaMalloc(&counter, sizeof(int)));

  int right = 0;
  {
    const troika::Queue queue = troika::borrow_cuda_stream(stream);  // The stream must outlive it.
    check(cudaMemsetAsync(counter, 0, sizeof(int), stream));
    make_tone<<<length / 256, 256, 0, stream>>>(signal);
    transform(queue, signal);
    count_right_bins<<<length / 256, 256, 0, stream>>>(signal, counter);
    check(cudaGetLastError());
    check(cudaMemcpyAsync(&right, counter, sizeof(int), cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
  }
  check(cudaFree(counter));
  check(cudaFree(signal));
  check(cudaStreamDestroy(stream));

  std::printf("cuda:%d: %d of %d bins as expected: %s\n", ordinal, right, length,
              right == length ? "right" : "WRONG");
  return right == length ? 0 : 1;
} catch (const troika::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
