// What the manual's C++ takes for granted. It is compiled, but never linked.
#pragma once

#include <fstream>
#include <troika/interop/cuda.hpp>
#include <troika/troika.hpp>

namespace troika::mpi {
class Communicator;
}

namespace manual {

using namespace troika;

extern Device device;
extern Queue queue, transfers, compute;
extern Kernel kernel;
extern Launch launch;
extern Filter filter;
extern PinnedBuffer frame;
extern Buffer x_buffer, y_buffer;
extern int m, n, k, batch, rows, columns, height, width;
extern double seconds;
extern std::vector<float> host_a, host_b, host_c, host_values, host_pixels, host_counts, pixels;
extern Array a, b, c, x, y, input, output, out, image, matrix, result, values, total, gains, norm, mask,
    signal, signals, spectrum, levels, peak, samples, edges, keys, sorted_keys, sorted_values, scores, order,
    palette, sorted_rows;

namespace compare_library_page {
extern const char* square_cu;
extern const char* square_cl;
void square(const Block& block, const float* from, float* to, int count);
std::vector<float> make_points(int count);
}  // namespace compare_library_page

namespace embedding_page {
extern CUstream_st* stream;
extern float* pixels;
extern std::size_t bytes;
void my_kernel(float* values);
}  // namespace embedding_page

namespace kernels_page {
Kernel build_saxpy(const Device& on);
}

namespace fft_page {
extern std::vector<std::complex<float>> samples;
}

namespace solve_page {
extern SparseMatrix a;
}

namespace sparse_page {
extern std::vector<int> rows, columns;
extern std::vector<double> values;
}  // namespace sparse_page

namespace take_page {
extern Array rows;
}

namespace mpi_page {
extern mpi::Communicator ranks;
extern SparseMatrix my_rows;
}  // namespace mpi_page

}  // namespace manual
