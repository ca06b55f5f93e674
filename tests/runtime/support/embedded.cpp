// Puts the sample kernels into the test binary, so that it needs no file beside it.
#include "tests/runtime/support/samples.hpp"

// An empty path gives an empty text.
#define TROIKA_EMBED(name, path)                                                                     \
  asm(".pushsection .rodata\n.balign 16\n" #name "_begin:\n.ifnc \"" path "\",\"\"\n.incbin \"" path \
      "\"\n.endif\n" #name "_end:\n.popsection");                                                    \
  extern "C" __attribute__((visibility("hidden"))) const char name##_begin[], name##_end[];

TROIKA_EMBED(samples_cu, TROIKA_SAMPLES ".cu")
TROIKA_EMBED(samples_cl, TROIKA_SAMPLES ".cl")
TROIKA_EMBED(samples_fatbin, TROIKA_FATBIN)

namespace troika::test {

std::string sample_cuda_text() { return {samples_cu_begin, samples_cu_end}; }

std::string sample_opencl_text() { return {samples_cl_begin, samples_cl_end}; }

std::span<const std::byte> sample_fatbin() {
  return std::as_bytes(std::span{samples_fatbin_begin, samples_fatbin_end});
}

}  // namespace troika::test
