#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "backends/opencl/device.hpp"
#include "backends/opencl/exit_guard.hpp"
#include "core/fail.hpp"

namespace troika::backend::opencl {
namespace {

using Triple = std::array<std::size_t, 3>;

Triple triple_of(const Dim3& size) {
  return {static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y),
          static_cast<std::size_t>(size.z)};
}

cl_mem buffer_of(const Location& location) { return static_cast<cl_mem>(location.base); }

/// The bytes from a buffer's location to its next multiple of the pitch.
std::size_t room_in_row(const Location& location) {
  return location.on_host ? SIZE_MAX : location.pitch - location.offset % location.pitch;
}

class OpenclEvent final : public Event {
 public:
  OpenclEvent(cl_context context, cl_event event) : context_{context}, event_{event} {}

  [[nodiscard]] bool done() const override {
    cl_int progress = CL_QUEUED;
    check_work(driver().clGetEventInfo(get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress,
                                       nullptr));
    check_work(progress);
    return progress == CL_COMPLETE;
  }

  void wait() const override {
    cl_event event = get();
    check_work(driver().clWaitForEvents(1, &event));
  }

  [[nodiscard]] double seconds_since(const Event& start) const override {
    return static_cast<double>(nanoseconds() - static_cast<const OpenclEvent&>(start).nanoseconds()) / 1e9;
  }

  [[nodiscard]] cl_context context() const { return context_; }
  [[nodiscard]] cl_event get() const { return event_.get(); }

 private:
  [[nodiscard]] cl_long nanoseconds() const {
    cl_long time = 0;
    const cl_int status =
        driver().clGetEventProfilingInfo(get(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE) {
      fail(ErrorCode::unsupported,
           "this event has no time: make the borrowed queue with CL_QUEUE_PROFILING_ENABLE");
    }
    check(status, "timing events");
    return time;
  }

  cl_context context_;
  Owned<cl_event> event_;
};

void set_arguments(const OpenclKernel& kernel, const KernelCall& call) {
  cl_uint next = 0;
  const auto set = [&](std::size_t bytes, const void* value) {
    return driver().clSetKernelArg(kernel.kernel.get(), next++, bytes, value);
  };
  const auto set_texture = [&](const void* handle) {
    const OpenclTexture& texture = **static_cast<const OpenclTexture* const*>(handle);
    cl_mem image = texture.image.get();
    cl_sampler sampler = texture.sampler.get();
    const cl_int status = set(sizeof(cl_mem), &image);
    return status != CL_SUCCESS ? status : set(sizeof(cl_sampler), &sampler);
  };
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const cl_int status = (*kernel.parameters)[index].kind == Parameter::Kind::texture
                              ? set_texture(call.arguments[index])
                              : set(call.argument_bytes[index], call.arguments[index]);
    if (status == CL_INVALID_ARG_SIZE) {
      refuse("launch of '{}': argument {} is a value of {} bytes, but the kernel takes another size there",
             kernel.info.name, index + 1, call.argument_bytes[index]);
    }
    if (status != CL_SUCCESS)
      throw_error(status, fmt::format("setting argument {} of '{}'", index + 1, kernel.info.name));
  }
  if (kernel.takes_shared_memory) {  // OpenCL refuses a size of 0.
    check(set(std::max<std::size_t>(call.launch.shared_bytes, 1), nullptr),
          "setting a kernel's shared memory");
  }
}

class OpenclQueue final : public Queue {
 public:
  OpenclQueue(const OpenclDevice& device, Owned<cl_command_queue> queue)
      : context_{device.context()},
        needs_flush_{!device.has_nvidia_driver()},
        orders_launches_{device.is_pocl()},
        queue_{std::move(queue)} {}

  /// OpenCL sees a buffer as a grid of whole pitches. Drivers refuse or misjudge a rectangle whose rows cross
  /// a pitch, whose last pitch ends beyond the buffer, or that has two pitches in one buffer.
  void run(const Copy& copy) override {
    const bool has_one_grid = copy.source.base != copy.target.base || copy.source.pitch == copy.target.pitch;
    Copy strip = copy;
    strip.rows = has_one_grid ? copy.rows - 1 : 0;
    for (std::size_t left = copy.row_bytes; left > 0 && strip.rows > 0; left -= strip.row_bytes) {
      strip.row_bytes = std::min({left, room_in_row(strip.source), room_in_row(strip.target)});
      start(copy_pitched(strip), "copying rows");
      strip.source.offset += strip.row_bytes;
      strip.target.offset += strip.row_bytes;
    }
    for (std::size_t row = strip.rows; row < copy.rows; ++row) start(copy_row(copy, row), "copying");
  }

  void run(const TextureCopy& copy) override {
    const auto& texture = *static_cast<const OpenclTexture*>(copy.target);
    const Triple origin{};
    const Triple region = triple_of(texture.layout.extent);
    if (texture.detour) {
      run(Copy{{.base = copy.source, .offset = copy.offset},
               {.base = texture.detour.get(), .on_host = true},
               texture.layout.bytes()});
      return start(
          driver().clEnqueueWriteImage(get(), texture.image.get(), CL_FALSE, origin.data(), region.data(), 0,
                                       0, texture.detour.get(), 0, nullptr, nullptr),
          "filling a texture");
    }
    start(driver().clEnqueueCopyBufferToImage(get(), static_cast<cl_mem>(copy.source), texture.image.get(),
                                              copy.offset, origin.data(), region.data(), 0, nullptr, nullptr),
          "filling a texture");
  }

  void run(const Fill& fill) override {
    // NVIDIA's driver takes a fill's offset and size as 32-bit integers. It reports no error, and may write
    // elsewhere.
    constexpr std::size_t safe_bytes = std::size_t{1} << 30;
    if (fill.offset + fill.bytes > safe_bytes) return fill_by_copies(fill);
    // Drivers fill a pattern at a time, so the widest that fits is the fastest.
    std::array<std::uint8_t, 16> pattern{};
    pattern.fill(fill.value);
    const std::size_t width = (fill.offset | fill.bytes) % pattern.size() == 0 ? pattern.size() : 1;
    start(driver().clEnqueueFillBuffer(get(), static_cast<cl_mem>(fill.handle), pattern.data(), width,
                                       fill.offset, fill.bytes, 0, nullptr, nullptr),
          "filling memory");
  }

  void run(const KernelCall& call) override {
    const auto& kernel = *static_cast<const OpenclKernel*>(call.kernel);
    if (const Dim3& required = kernel.required_block; required.x > 0 && call.launch.block != required) {
      refuse("launch of '{}': its reqd_work_group_size needs blocks of {}x{}x{} threads", kernel.info.name,
             required.x, required.y, required.z);
    }
    const Triple local = triple_of(call.launch.block);
    Triple global = triple_of(call.launch.grid);
    for (std::size_t axis = 0; axis < global.size(); ++axis) global[axis] *= local[axis];

    const std::lock_guard lock{kernel.mutex};
    set_arguments(kernel, call);
    const std::vector<cl_event> awaited =
        orders_launches_ ? kernel.order.before(global) : std::vector<cl_event>{};
    cl_event launch = nullptr;
    const cl_int status = driver().clEnqueueNDRangeKernel(
        get(), kernel.kernel.get(), 3, nullptr, global.data(), local.data(),
        static_cast<cl_uint>(awaited.size()), awaited.empty() ? nullptr : awaited.data(),
        orders_launches_ ? &launch : nullptr);
    if (launch != nullptr) kernel.order.add(get(), Owned<cl_event>{launch});
    start(status, status == CL_SUCCESS ? "" : fmt::format("launching '{}'", kernel.info.name));
  }

  std::shared_ptr<Event> record(bool /*timed*/) override {
    cl_event event = nullptr;
    const cl_int status = driver().clEnqueueMarkerWithWaitList(get(), 0, nullptr, &event);
    auto marker = std::make_shared<OpenclEvent>(context_, event);
    start(status, "recording an event");
    check_work(driver().clFlush(get()));  // Polling it, or another queue's waiting for it, would not.
    return marker;
  }

  bool wait(const Event& event) override {
    const auto* ours = dynamic_cast<const OpenclEvent*>(&event);
    if (ours == nullptr || ours->context() != context_) return false;
    cl_event awaited = ours->get();
    start(driver().clEnqueueBarrierWithWaitList(get(), 1, &awaited, nullptr), "ordering queues");
    return true;
  }

  void finish() override { check_work(driver().clFinish(get())); }

  [[nodiscard]] void* native() const override { return get(); }

 private:
  [[nodiscard]] cl_command_queue get() const { return queue_.get(); }

  /// Checks that a command was enqueued, and flushes, since a driver may sit on it until then.
  void start(cl_int status, std::string_view doing) {
    // A fault in earlier work shows as some unrelated status here. A wait tells the two apart.
    if (status != CL_SUCCESS) finish();
    check(status, doing);
    if (needs_flush_) check_work(driver().clFlush(get()));
  }

  /// Writes the first byte, and then doubles what is filled.
  void fill_by_copies(const Fill& fill) {
    // The write is asynchronous, so its source must outlive it.
    static constinit std::array<std::uint8_t, 256> values = [] {
      std::array<std::uint8_t, 256> all{};
      std::iota(all.begin(), all.end(), std::uint8_t{0});
      return all;
    }();
    const Location first{.base = fill.handle, .offset = fill.offset};
    run(Copy{{.base = &values[fill.value], .on_host = true}, first, 1});
    for (std::size_t done = 1; done < fill.bytes; done *= 2) {
      run(Copy{
          first, {.base = fill.handle, .offset = fill.offset + done}, std::min(done, fill.bytes - done)});
    }
  }

  [[nodiscard]] cl_int copy_row(const Copy& copy, std::size_t row) const {
    const auto& [source, target, bytes, rows] = copy;
    const std::size_t from = source.offset + row * source.pitch;
    const std::size_t to = target.offset + row * target.pitch;
    if (source.on_host) {
      return driver().clEnqueueWriteBuffer(get(), buffer_of(target), CL_FALSE, to, bytes, source.address(row),
                                           0, nullptr, nullptr);
    }
    if (target.on_host) {
      return driver().clEnqueueReadBuffer(get(), buffer_of(source), CL_FALSE, from, bytes,
                                          target.address(row), 0, nullptr, nullptr);
    }
    return driver().clEnqueueCopyBuffer(get(), buffer_of(source), buffer_of(target), from, to, bytes, 0,
                                        nullptr, nullptr);
  }

  [[nodiscard]] cl_int copy_pitched(const Copy& copy) const {
    const auto& [source, target, bytes, rows] = copy;
    const Triple size{bytes, rows, 1};
    const Triple host_origin{};
    const Triple from{source.offset % source.pitch, source.offset / source.pitch, 0};
    const Triple to{target.offset % target.pitch, target.offset / target.pitch, 0};
    if (source.on_host) {
      return driver().clEnqueueWriteBufferRect(get(), buffer_of(target), CL_FALSE, to.data(),
                                               host_origin.data(), size.data(), target.pitch, 0, source.pitch,
                                               0, source.address(), 0, nullptr, nullptr);
    }
    if (target.on_host) {
      return driver().clEnqueueReadBufferRect(get(), buffer_of(source), CL_FALSE, from.data(),
                                              host_origin.data(), size.data(), source.pitch, 0, target.pitch,
                                              0, target.address(), 0, nullptr, nullptr);
    }
    return driver().clEnqueueCopyBufferRect(get(), buffer_of(source), buffer_of(target), from.data(),
                                            to.data(), size.data(), source.pitch, 0, target.pitch, 0, 0,
                                            nullptr, nullptr);
  }

  cl_context context_;
  bool needs_flush_;  ///< NVIDIA's driver starts a command at once, and a flush would add a quarter to a
                      ///< launch.
  bool orders_launches_;
  Owned<cl_command_queue> queue_;
  ExitGuard exit_guard_{get()};
};

}  // namespace

std::unique_ptr<Queue> OpenclDevice::make_queue() {
  return std::make_unique<OpenclQueue>(*this, create("making a queue", driver().clCreateCommandQueue,
                                                     context(), id_, CL_QUEUE_PROFILING_ENABLE));
}

std::unique_ptr<Queue> OpenclDevice::borrow_queue(cl_command_queue queue) const {
  check(driver().clRetainCommandQueue(queue), "borrowing a queue");
  return std::make_unique<OpenclQueue>(*this, Owned<cl_command_queue>{queue});
}

}  // namespace troika::backend::opencl
