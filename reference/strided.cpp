#include "reference/strided.hpp"

#include <cstring>

namespace troika::reference {
namespace {

/// With the common sizes as constants, so that each is one move.
inline void copy_element(std::byte* to, const std::byte* from, std::size_t size) {
  switch (size) {
    case 1: *to = *from; break;
    case 2: std::memcpy(to, from, 2); break;
    case 4: std::memcpy(to, from, 4); break;
    case 8: std::memcpy(to, from, 8); break;
    default: std::memcpy(to, from, size);
  }
}

}  // namespace

void scatter(std::span<const std::byte> dense, const Shape& period, std::size_t element_size,
             const Placement& placement, std::span<std::byte> memory) {
  for_each_element(placement, period, [=](std::int64_t position, std::int64_t index) {
    copy_element(&memory[position * element_size], &dense[index * element_size], element_size);
  });
}

std::vector<std::byte> gather(std::span<const std::byte> memory, std::size_t element_size,
                              const Placement& placement) {
  std::vector<std::byte> dense(placement.shape.size() * element_size);
  for_each_element(placement, placement.shape,
                   [=, to = dense.data()](std::int64_t position, std::int64_t index) {
                     copy_element(to + index * element_size, &memory[position * element_size], element_size);
                   });
  return dense;
}

}  // namespace troika::reference
