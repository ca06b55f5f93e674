#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "troika/launch.hpp"
#include "troika/sampler.hpp"

namespace troika {

/// Where one call of a CPU kernel stands in its launch.
struct Block {
  Dim3 index{0, 0, 0};  ///< This block, counted from 0.
  Dim3 grid{};          ///< Launch::grid.
  Dim3 size{};          ///< Launch::block. The kernel loops over these "threads" itself, or ignores them.
  /// Launch::shared_bytes of uninitialised memory, aligned to 128 bytes, that this call alone uses.
  std::span<std::byte> shared{};
};

/// What a kernel declares for one argument.
struct Parameter {
  enum class Kind {
    unknown,  ///< CUDA reports sizes alone: a Buffer or a Texture fits any parameter of 8 bytes.
    buffer,
    value,
    texture,
  };
  Kind kind = Kind::unknown;
  std::size_t bytes = 0;  ///< 0 where the driver does not say.
};

/// A named C++ callable `void(const Block&, Args...)`. It is called once a block, from many threads at once,
/// and may nest TBB loops. A pointer parameter takes a Buffer, a Sampler takes a Texture, and any other
/// takes a value of its own size, by value or by const reference. What it throws surfaces at the queue's next
/// wait.
class CpuKernel {
 public:
  /// Gets, for each parameter, the address of its value.
  using Function = std::function<void(const Block&, const void* const*)>;

  template <typename Callable>
  CpuKernel(std::string name, Callable callable) : name_{std::move(name)} {
    adopt(std::move(callable), static_cast<decltype(std::function{std::declval<Callable>()})*>(nullptr));
  }

  /// For a kernel whose parameters are known only at run time.
  CpuKernel(std::string name, std::vector<Parameter> parameters, Function function)
      : name_{std::move(name)}, parameters_{std::move(parameters)}, function_{std::move(function)} {}

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] const std::vector<Parameter>& parameters() const noexcept { return parameters_; }
  [[nodiscard]] const Function& function() const noexcept { return function_; }

 private:
  template <typename T>
  static constexpr Parameter::Kind kind_of = std::is_pointer_v<T>         ? Parameter::Kind::buffer
                                             : std::is_same_v<T, Sampler> ? Parameter::Kind::texture
                                                                          : Parameter::Kind::value;

  template <typename Callable, typename... Args>
  void adopt(Callable callable, std::function<void(const Block&, Args...)>* /*signature*/) {
    static_assert((std::is_trivially_copyable_v<std::remove_cvref_t<Args>> && ...),
                  "a CPU kernel's parameters are pointers and trivially copyable values");
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    parameters_ = {Parameter{kind_of<std::remove_cvref_t<Args>>, sizeof(Args)}...};
    function_ = [callable = std::move(callable)](const Block& block, const void* const* values) {
      [&]<std::size_t... i>(std::index_sequence<i...>) {
        callable(block, *static_cast<const std::remove_cvref_t<Args>*>(values[i])...);
      }(std::index_sequence_for<Args...>{});
    };
  }

  std::string name_;
  std::vector<Parameter> parameters_;
  Function function_;
};

}  // namespace troika
