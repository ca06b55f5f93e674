// Arrays that show when a kernel reads or writes what it should not.
#pragma once

#include <cstdint>
#include <vector>

#include "troika/queue.hpp"

namespace troika::test {

/// Where a Guarded array lies in its buffer, in elements.
struct Layout {
  std::int64_t offset = 0;   ///< Past an aligned address.
  std::int64_t padding = 0;  ///< Between indices of the first axis.
};

/// An array between two guard zones. The guards, any padding and, at first, the array itself are bytes of
/// 0xFF, which is NaN in every floating type: an element left unwritten or a stray read spoils the result.
class Guarded {
 public:
  Guarded(const Queue& queue, Type type, const Shape& shape, Layout layout = {});

  template <Element T>
  Guarded(const Queue& queue, const std::vector<T>& values, const Shape& shape, Layout layout = {})
      : Guarded{queue, type_of<T>, shape, layout} {
    queue.upload(values, array_);
  }

  const Array& array() const { return array_; }
  operator const Array&() const { return array_; }

  /// The elements. Fails the test if any byte around them has changed.
  template <Element T>
  std::vector<T> read() const {
    expect_guards_intact();
    return queue_.download<T>(array_);
  }
  void expect_guards_intact() const;

 private:
  Queue queue_;
  Array array_;
};

}  // namespace troika::test
