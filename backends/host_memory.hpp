#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "core/backend.hpp"
#include "core/fail.hpp"

namespace troika::backend {

/// Aligned memory for kernels that run on the host's cores. A large block asks for huge pages: it faults 512
/// times less often, and kernels that stride through it stay within the TLB.
inline std::shared_ptr<std::byte> allocate_host_memory(std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  const bool is_large = bytes >= huge_page;
  void* memory = nullptr;
  if (posix_memalign(&memory, is_large ? huge_page : max_alignment, bytes) != 0) {
    fail(ErrorCode::out_of_memory, "cannot allocate {} bytes of host memory", bytes);
  }
  if (is_large) madvise(memory, bytes, MADV_HUGEPAGE);
  return {static_cast<std::byte*>(memory), [](std::byte* block) { std::free(block); }};
}

}  // namespace troika::backend
