#include "bench/compare/hash.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace troika::compare {
namespace {

template <typename Bits>
void set_nans(std::span<std::byte> bytes, Bits infinity) {
  constexpr Bits all = std::numeric_limits<Bits>::max();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Bits)) {
    Bits value = 0;
    std::memcpy(&value, &bytes[at], sizeof value);
    if ((value & all >> 1) > infinity) std::memcpy(&bytes[at], &all, sizeof all);
  }
}

void make_nans_alike(Type type, std::span<std::byte> bytes) {
  switch (type) {
    case Type::f16: return set_nans<std::uint16_t>(bytes, 0x7C00);
    case Type::bf16: return set_nans<std::uint16_t>(bytes, 0x7F80);
    case Type::f32:
    case Type::c32: return set_nans<std::uint32_t>(bytes, 0x7F800000);
    case Type::f64:
    case Type::c64: return set_nans<std::uint64_t>(bytes, 0x7FF0000000000000);
    default: return;
  }
}

}  // namespace

std::uint64_t hash_of(const Queue& queue, const Array& output) {
  constexpr std::size_t longest_piece = 1 << 22;
  std::uint64_t hash = 0xCBF29CE484222325;
  std::vector<std::byte> piece;
  for (std::size_t done = 0; done < output.size_bytes(); done += piece.size()) {
    piece.resize(std::min(longest_piece, output.size_bytes() - done));
    queue.download(output.buffer(), piece, done);
    make_nans_alike(output.type(), piece);
    for (const std::byte byte : piece) hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001B3;
  }
  return hash;
}

}  // namespace troika::compare
