// A row times a matrix. Each element of the matrix is used once, so memory sets the pace: it is read in
// place, in the order in which it lies, as a few streams side by side. Highway includes this once a target.
#if defined(TROIKA_MATMUL_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_MATMUL_ROWS_INL
#undef TROIKA_MATMUL_ROWS_INL
#else
#define TROIKA_MATMUL_ROWS_INL
#endif

#include <algorithm>
#include <array>

#include "kernels/matmul/cpu_elements-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {

/// Adds multiples of `rows` dense rows to `sums`, in order.
template <typename In, int rows>
void add_rows(const SumOf<In>* factors, HostMatrix b, int columns, SumOf<In>* sums) {
  // Stores to `sums` cannot touch a copy, so it stays in registers.
  std::array<SumOf<In>, rows> copies;
  std::copy_n(factors, rows, copies.begin());
  along_row<SumOf<In>>(columns, [=](auto tag, int j) HWY_ATTR {
    auto sum = hn::LoadU(tag, sums + j);
#pragma GCC unroll 8
    for (int i = 0; i < rows; ++i)
      sum = hn::MulAdd(hn::Set(tag, copies[i]), load(tag, b.at<In>(i, 0) + j), sum);
    hn::StoreU(sum, tag, sums + j);
  });
}

/// Adds 2 * `half` values in pairs, over and over, into the first.
template <int half, typename Sum>
HWY_INLINE void fold(Sum* values) {
  constexpr hn::CappedTag<Sum, half> tag;
  for (int i = 0; i < half; i += static_cast<int>(hn::MaxLanes(tag))) {
    hn::Store(hn::Add(hn::Load(tag, values + i), hn::Load(tag, values + half + i)), tag, values + i);
  }
  if constexpr (half > 1) fold<half / 2>(values);
}

/// Adds the dot products with `columns` dense columns to `sums`. Each is dealt out to as many chains as a
/// cache line holds sums, whatever the vectors' width, and those are added in pairs.
template <typename In, int columns>
void add_dots(const SumOf<In>* row, HostMatrix b, int depth, SumOf<In>* sums) {
  using Sum = SumOf<In>;
  using Tag = hn::ScalableTag<Sum>;
  constexpr int chains = line_bytes / sizeof(Sum);
  constexpr int vectors = chains / lanes<Sum>;
  hn::Vec<Tag> parts[columns * vectors];
  for (auto& part : parts) part = hn::Zero(Tag{});
  const int whole = depth / chains * chains;
  for (int step = 0; step < whole; step += chains) {
#pragma GCC unroll 16
    for (int i = 0; i < columns * vectors; ++i) {
      const int at = step + i % vectors * lanes<Sum>;
      parts[i] = hn::MulAdd(hn::LoadU(Tag{}, row + at), load(Tag{}, b.at<In>(0, i / vectors) + at), parts[i]);
    }
  }

  HWY_ALIGN Sum totals[columns * chains];
#pragma GCC unroll 16
  for (int i = 0; i < columns * vectors; ++i) hn::Store(parts[i], Tag{}, totals + i * lanes<Sum>);
  for (int j = 0; j < columns; ++j) {
    Sum* const total = totals + j * chains;
    fold<chains / 2>(total);
    const hn::CappedTag<Sum, 1> one;
    auto sum = hn::Set(one, total[0]);
    for (int step = whole; step < depth; ++step) {
      sum = hn::MulAdd(hn::Set(one, row[step]), load(one, b.at<In>(step, j)), sum);
    }
    sums[j] += hn::GetLane(sum);
  }
}

template <typename In>
void add_row_product(const std::byte* row_bytes, HostMatrix b, int depth, int columns, std::byte* sum_bytes) {
  const auto* const row = reinterpret_cast<const SumOf<In>*>(row_bytes);
  auto* const sums = reinterpret_cast<SumOf<In>*>(sum_bytes);
  if (b.column_bytes == sizeof(In)) {
    constexpr int streams = 8;
    int i = 0;
    for (; i + streams <= depth; i += streams) add_rows<In, streams>(row + i, b.from(i, 0), columns, sums);
    for (; i < depth; ++i) add_rows<In, 1>(row + i, b.from(i, 0), columns, sums);
  } else {
    constexpr int streams = 4;
    int j = 0;
    for (; j + streams <= columns; j += streams) add_dots<In, streams>(row, b.from(0, j), depth, sums + j);
    for (; j < columns; ++j) add_dots<In, 1>(row, b.from(0, j), depth, sums + j);
  }
}

}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
