#include "kernels/fft/reproducible/tables.hpp"

#include "kernels/fft/reproducible/roots.hpp"

namespace troika::kernels::fft_reproducible {

Buffer stage_twiddles(const Device& device, const FftPass& pass) {
  FftValues table(pass.done * pass.length);
  std::int64_t done = pass.done;
  for (const int prime : {2, 3, 5, 7}) {
    for (; std::ssize(table) / done % prime == 0; done *= prime) {
      const RoundedRoots roots{prime * done};
      for (int r = 1; r < prime; ++r) {
        for (std::int64_t k = 0; k < done; ++k) table[r * done + k] = roots[r * k];
      }
    }
  }
  return table_of(device, pass.type, table);
}

FftValues chirp_of(std::int64_t length) {
  const RoundedRoots roots{2 * length};
  FftValues chirp(length);
  for (std::int64_t j = 0, square = 0; j < length; ++j) {
    chirp[j] = roots[square];
    square = (square + 2 * j + 1) % (2 * length);
  }
  return chirp;
}

}  // namespace troika::kernels::fft_reproducible
