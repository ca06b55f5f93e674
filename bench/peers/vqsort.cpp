#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <memory>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

/// It sorts only in place, so each call starts with a copy.
template <typename Key>
Call sort_as(const Operands& operands) {
  return [sorter = std::make_shared<const hwy::Sorter>(), keys = host_data<Key>(operands.inputs[0]),
          count = operands.output.size(), sorted = host_data<Key>(operands.output)] {
    std::copy_n(keys, count, sorted);
    (*sorter)(sorted, count, hwy::SortAscending{});
  };
}

Call prepare(const Queue& /*queue*/, const Operands& operands) {
  switch (operands.output.type()) {
    case Type::u32: return sort_as<std::uint32_t>(operands);
    case Type::i32: return sort_as<std::int32_t>(operands);
    case Type::u64: return sort_as<std::uint64_t>(operands);
    case Type::i64: return sort_as<std::int64_t>(operands);
    case Type::f32: return sort_as<float>(operands);
    default: return sort_as<double>(operands);
  }
}

const Registration registration{Peer{"sort", "vqsort", Backend::cpu, prepare, nullptr, is_plain_sort}};

}  // namespace
}  // namespace troika::bench
