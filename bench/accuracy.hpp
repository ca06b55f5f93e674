// The FFT's error beside FFTW's, both measured against the reference.
#pragma once

namespace troika::bench {

/// Prints a table, and returns whether every device stays within 3 times FFTW's error in every case.
[[nodiscard]] bool compare_accuracy();

}  // namespace troika::bench
