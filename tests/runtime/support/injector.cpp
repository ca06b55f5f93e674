#include "tests/runtime/support/injector.hpp"

#include <algorithm>
#include <atomic>
#include <tuple>

#include "backends/opencl/driver.hpp"
#if TROIKA_HAS_CUDA
#include "backends/cuda/driver.hpp"
#endif

namespace troika::test {
namespace {

std::atomic<int> countdown = -1;
std::atomic<const char*> failed = nullptr;
std::atomic<int> live = 0;

bool has_any(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return name.find(word) != name.npos; });
}

bool is_nth(const char* name) {
  if (countdown < 0) return false;
  if (countdown.fetch_sub(1) != 0) return false;
  failed = name;
  return true;
}

/// Stands in for the function at `member` of a driver's table.
template <auto member, typename Function>
struct Proxy;

template <auto member, typename Result, typename... Args>
struct Proxy<member, Result (*)(Args...)> {
  static inline Result (*real)(Args...) = nullptr;
  static inline const char* name = nullptr;
  static inline int gain = 0;
  static inline bool has_effect_anyway = false;

  static void install(Result (*&entry)(Args...), const char* own_name) {
    if (has_any(own_name, {"cuGetError"})) return;
    name = own_name;
    const bool releases = has_any(name, {"Release", "Free", "Destroy", "Unload", "Unregister", "PopCurrent"});
    gain = releases ? -1
                    : has_any(name, {"Create", "Retain", "Alloc", "Register", "ModuleLoad", "Instantiate",
                                     "EndCapture", "PushCurrent"});
    // When a real wait fails, its work is over too.
    has_effect_anyway = releases || has_any(name, {"Synchronize", "Finish", "WaitForEvents", "EndCapture"});
    real = std::exchange(entry, call);
  }

  static Result call(Args... arguments) {
    const bool fails = is_nth(name);
    if (fails && !has_effect_anyway) return failure(arguments...);
    const Result result = real(arguments...);
    if (gain < 0 || (std::is_pointer_v<Result> ? result != Result{} : result == Result{}))
      live += gain + (events_in(arguments) + ... + 0);
    return fails ? failure(arguments...) : result;
  }

  template <typename Argument>
  static int events_in([[maybe_unused]] Argument argument) {
    if constexpr (std::is_same_v<Argument, cl_event*>) return argument != nullptr ? 1 : 0;
    return 0;
  }

  static Result failure([[maybe_unused]] Args... arguments) {
    if constexpr (std::is_pointer_v<Result>) {
      *std::get<sizeof...(Args) - 1>(std::tuple{arguments...}) = CL_OUT_OF_RESOURCES;
      return nullptr;
    } else {
      constexpr int cuda_unknown = 999;
      return static_cast<Result>(std::is_enum_v<Result> ? cuda_unknown : CL_OUT_OF_RESOURCES);
    }
  }
};

}  // namespace

#define TROIKA_INTERCEPT(name) Proxy<&Driver::name, decltype(Driver::name)>::install(table.name, #name);

void intercept_driver(Backend backend) {
  if (backend == Backend::opencl) {
    using backend::opencl::Driver;
    auto& table = const_cast<Driver&>(backend::opencl::driver());
    TROIKA_OPENCL_FUNCTIONS(TROIKA_INTERCEPT)
  }
#if TROIKA_HAS_CUDA
  if (backend == Backend::cuda) {
    using backend::cuda::Driver;
    auto& table = const_cast<Driver&>(backend::cuda::driver());
    // Starting a context takes long, so this one lasts.
    CUcontext context = nullptr;
    table.cuDevicePrimaryCtxRetain(&context, 0);
    TROIKA_CUDA_FUNCTIONS(TROIKA_INTERCEPT)
  }
#endif
}

void fail_after(int calls) {
  failed = nullptr;
  countdown = calls;
}

std::string_view stop_failing() {
  countdown = -1;
  const char* const name = failed;
  return name != nullptr ? name : "";
}

int live_driver_objects() { return live; }

}  // namespace troika::test
