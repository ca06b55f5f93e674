#include "bench/peers/copy.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "troika/interop/host.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace troika::bench {
namespace {

using CopyBytes = void (*)(const std::byte* source, std::byte* target, std::size_t bytes);

void copy_cached(const std::byte* source, std::byte* target, std::size_t bytes) {
  std::memcpy(target, source, bytes);
}

/// Stores that bypass the cache need not read the target first. memcpy uses them only above a size of its
/// own.
void copy_streaming(const std::byte* source, std::byte* target, std::size_t bytes) {
  std::size_t done = 0;
#ifdef __SSE2__
  for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + done),
                     _mm_load_si128(reinterpret_cast<const __m128i*>(source + done)));
  }
  _mm_sfence();
#endif
  copy_cached(source + done, target + done, bytes - done);
}

Call on_all_threads(CopyBytes copy_bytes, const Buffer& source, const Buffer& target) {
  return [=] {
    constexpr std::size_t page = 4096;
    const auto* from = static_cast<const std::byte*>(host_pointer(source));
    auto* to = static_cast<std::byte*>(host_pointer(target));
    const auto copy_pages = [&](const tbb::blocked_range<std::size_t>& pages) {
      const std::size_t first = pages.begin() * page;
      copy_bytes(from + first, to + first, std::min(pages.end() * page, target.size()) - first);
    };
    tbb::parallel_for(tbb::blocked_range<std::size_t>{0, (target.size() + page - 1) / page}, copy_pages,
                      tbb::static_partitioner{});
  };
}

/// Compares a piece at each end and some between, since a whole download would take longer than the
/// benchmark.
void require_same(const Queue& queue, const Buffer& source, const Buffer& target) {
  constexpr std::size_t gaps = 16;
  std::vector<std::byte> expected(std::min<std::size_t>(target.size(), 1 << 16));
  std::vector<std::byte> found(expected.size());
  for (std::size_t i = 0; i <= gaps; ++i) {
    const std::size_t offset = (target.size() - expected.size()) * i / gaps;
    queue.download(source, expected, offset);
    queue.download(target, found, offset);
    if (found != expected) throw std::runtime_error{"the copy differs from its source"};
  }
}

}  // namespace

Call prepare_copy(const Queue& queue, const Buffer& source, std::size_t bytes) {
  const Array output{queue.device(), Type::u8, {bytes}};
  const Buffer& target = output.buffer();
  std::vector<Call> ways{[=] { queue.copy(source, target, {.row_bytes = bytes}); }};
  if (queue.device().backend() == Backend::cpu) {
    ways.push_back(on_all_threads(copy_cached, source, target));
    ways.push_back(on_all_threads(copy_streaming, source, target));
  }
  Call call = fastest(queue, ways);
  compare::poison(queue, output);
  call();
  require_same(queue, source, target);
  return call;
}

}  // namespace troika::bench
