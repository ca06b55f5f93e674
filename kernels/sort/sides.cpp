#include "kernels/sort/sides.hpp"

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels {
namespace {

Place place_of(const Array& array) {
  const auto bytes = static_cast<int>(size_of(array.type()));
  return {array.buffer(), array.offset() * bytes, bytes};
}

/// Hands out arrays of `count` elements from vacant memory while that lasts, and then from scratch.
class Workspace {
 public:
  Workspace(const Queue& queue, const std::vector<Array>& vacant, std::int64_t count)
      : queue_{&queue}, count_{count} {
    for (const Array& array : vacant) {
      const Place first = place_of(array);
      rooms_.push_back({first, first.offset + static_cast<std::int64_t>(array.size_bytes())});
    }
  }

  Place take(int element_bytes) {
    const std::int64_t bytes = count_ * element_bytes;
    for (Room& room : rooms_) {
      const std::int64_t start = round_up(room.next.offset, element_bytes);
      if (start + bytes > room.end || room.next.buffer.alignment() % element_bytes != 0) continue;
      room.next.offset = start + bytes;
      return {room.next.buffer, start};
    }
    return {queue_->scratch(bytes)};
  }

 private:
  struct Room {
    Place next;
    std::int64_t end = 0;
  };

  const Queue* queue_;
  std::int64_t count_;
  std::vector<Room> rooms_;
};

}  // namespace

Side input_side(const SortProblem& problem) {
  return {place_of(problem.keys), place_of(problem.values.value_or(problem.keys))};
}

Side output_side(const SortProblem& problem) {
  const Array& keys = problem.sorted_keys ? *problem.sorted_keys : *problem.sorted_values;
  return {place_of(keys), place_of(problem.sorted_values.value_or(keys))};
}

Sides sides_for(const Queue& queue, const SortProblem& problem, std::int64_t rows) {
  Workspace workspace{queue, problem.vacant, rows * problem.length};
  const int key_bytes = problem.key_bytes();
  const int value_bytes = problem.value_bytes();
  const Place keys = workspace.take(key_bytes);
  Sides sides{.spare = {keys, value_bytes == 0 ? keys : workspace.take(value_bytes)},
              .home = output_side(problem)};
  if (!problem.makes_indices()) return sides;

  // The indices' memory holds the larger of the two that fits and has no other home.
  if (problem.keys_are_a_copy) {
    sides.home.keys = place_of(problem.keys);
  } else if (key_bytes > value_bytes && key_bytes <= sides.home.keys.element_bytes) {
    sides.home.values = workspace.take(value_bytes);
  } else {
    sides.home.keys = workspace.take(key_bytes);
  }
  return sides;
}

}  // namespace troika::kernels
