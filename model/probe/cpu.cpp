// The kernels for the CPU backend, where a block is one thread that uses whole vectors, as in cpu.cl.
#include "model/probe/cpu.hpp"

#include <array>

#include "kernels/common/highway.hpp"
#include "model/probe/plain.h"

#ifndef PROBE_FUNCTIONS_DECLARED
#define PROBE_FUNCTIONS_DECLARED
namespace troika::probing {

using Function = void (*)(const Block&, ProbeJob, const uint32_t* in, uint32_t* out);

struct VectorKernels {
  int f32_lanes, f64_lanes;
  Function f32, f64, i32, rsqrt, write, read, copy, cached;
};

}  // namespace troika::probing
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/probe/cpu.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::probing::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Number>
constexpr int lanes = static_cast<int>(hn::MaxLanes(hn::ScalableTag<Number>{}));

// ---- Arithmetic: each lane steps independent chains in registers, and sums their ends as whole numbers.

template <typename Number, bool is_root = false>
void chains(const Block& block, ProbeJob job, const uint32_t* in, uint32_t* out) {
  const hn::ScalableTag<Number> tag;
  const auto a = hn::Set(tag, static_cast<Number>(job.one));
  const auto b = hn::Set(tag, static_cast<Number>(job.one + job.zero));
  Number numbers[probe_chains][lanes<Number>];
  for (int c = 0; c < probe_chains; ++c) {
    for (int lane = 0; lane < lanes<Number>; ++lane)
      numbers[c][lane] = static_cast<Number>(PROBE_START(in[lane], c));
  }

  decltype(hn::Zero(tag)) x[probe_chains];
#pragma GCC unroll probe_chains
  for (int c = 0; c < probe_chains; ++c) x[c] = hn::LoadU(tag, numbers[c]);
  for (uint32_t step = 0; step < job.rounds * probe_steps; ++step) {
#pragma GCC unroll probe_chains
    for (auto& chain : x) {
      if constexpr (is_root) {
        chain = hn::ApproximateReciprocalSqrt(chain);
      } else if constexpr (std::is_integral_v<Number>) {
        chain = hn::Add(hn::Mul(chain, a), b);
      } else {
        chain = hn::MulAdd(chain, a, b);
      }
    }
  }
#pragma GCC unroll probe_chains
  for (int c = 0; c < probe_chains; ++c) hn::StoreU(x[c], tag, numbers[c]);

  for (int lane = 0; lane < lanes<Number>; ++lane) {
    uint32_t sum = 0;
    for (const auto& chain : numbers) sum += static_cast<uint32_t>(chain[lane] + static_cast<Number>(0.5F));
    out[block.index.x * lanes<Number> + lane] = sum;
  }
}

// ---- Memory

constexpr hn::ScalableTag<uint32_t> words;
constexpr int width = lanes<uint32_t>;
using Words = decltype(hn::Zero(words));

uint32_t sum_of(Words sums) { return hn::GetLane(hn::SumOfLanes(words, sums)); }

void write(const Block& block, ProbeJob /*job*/, const uint32_t* in, uint32_t* out) {
  const std::int64_t first = block.index.x * probe_tile_words;
  Words next = hn::Add(hn::Load(words, in), hn::Set(words, PROBE_WORD(first) - PROBE_WORD(0)));
  for (int i = 0; i < probe_tile_words; i += width) {
    hn::Stream(next, words, out + first + i);
    next = hn::Add(next, hn::Set(words, PROBE_WORD(width) - PROBE_WORD(0)));
  }
  hwy::FlushStream();
}

/// The buffer is cut into streams of `stride` words, and a block reads a piece of each.
void read(const Block& block, ProbeJob job, const uint32_t* in, uint32_t* out) {
  constexpr int piece = probe_tile_words / probe_streams;
  constexpr int line_words = 16;
  Words sum = hn::Zero(words);
  for (std::int64_t i = block.index.x * piece; i < (block.index.x + 1) * piece; i += line_words) {
    for (std::int64_t k = 0; k < probe_streams; ++k) {
      for (int j = 0; j < line_words; j += width)
        sum = hn::Add(sum, hn::Load(words, in + k * job.stride + i + j));
    }
  }
  out[block.index.x] = sum_of(sum);
}

void copy(const Block& block, ProbeJob /*job*/, const uint32_t* in, uint32_t* out) {
  const std::int64_t first = block.index.x * probe_tile_words;
  for (std::int64_t i = first; i < first + probe_tile_words; i += width)
    hn::Stream(hn::Load(words, in + i), words, out + i);
  hwy::FlushStream();
}

void cached(const Block& block, ProbeJob job, const uint32_t* in, uint32_t* out) {
  constexpr int count = 8;
  Words sums[count];
  for (Words& sum : sums) sum = hn::Zero(words);
  for (uint32_t round = 0; round < job.rounds; ++round, in += job.zero) {
    for (int i = 0; i < probe_cached_words; i += count * width) {
#pragma GCC unroll count
      for (int k = 0; k < count; ++k) sums[k] = hn::Add(sums[k], hn::Load(words, in + i + k * width));
    }
  }
  for (int k = 1; k < count; ++k) sums[0] = hn::Add(sums[0], sums[k]);
  out[block.index.x] = sum_of(sums[0]);
}

VectorKernels vector_kernels() {
  return {.f32_lanes = lanes<float>,
          .f64_lanes = lanes<double>,
          .f32 = chains<float>,
          .f64 = chains<double>,
          .i32 = chains<uint32_t>,
          .rsqrt = chains<float, true>,
          .write = write,
          .read = read,
          .copy = copy,
          .cached = cached};
}

}  // namespace
}  // namespace troika::probing::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::probing {
namespace {

/// A kernel of plain.h, for each of a block's threads in turn.
template <auto kernel>
void each_thread(const Block& block, ProbeJob job, const uint32_t* in, uint32_t* out) {
  const auto index = static_cast<uint32_t>(block.index.x);
  const auto threads = static_cast<uint32_t>(block.size.x);
  for (uint32_t thread = 0; thread < threads; ++thread) kernel({index, thread, threads}, job, in, out);
}

}  // namespace

HWY_EXPORT(vector_kernels);

CpuProbes cpu_probes(const Device& device) {
  const VectorKernels best = HWY_DYNAMIC_DISPATCH(vector_kernels)();
  const ProgramSource source{.cpu = {{"probe_f32", best.f32},
                                     {"probe_f64", best.f64},
                                     {"probe_i32", best.i32},
                                     {"probe_rsqrt", best.rsqrt},
                                     {"probe_write", best.write},
                                     {"probe_read", best.read},
                                     {"probe_copy", best.copy},
                                     {"probe_cached", best.cached},
                                     {"probe_touch", each_thread<probe_touch>},
                                     {"probe_copy_word", each_thread<probe_copy_word>},
                                     {"probe_gather", each_thread<probe_gather>},
                                     {"probe_link", each_thread<probe_link>},
                                     {"probe_chase", each_thread<probe_chase>},
                                     {"probe_atomics", each_thread<probe_atomics>}}};
  return {{device, source}, best.f32_lanes, best.f64_lanes};
}

}  // namespace troika::probing
#endif
