#include <fmt/core.h>

#include <mutex>

#include "backends/cuda/device.hpp"

namespace troika::backend::cuda {
namespace {

class CudaEvent final : public Event {
 public:
  /// The context is current.
  CudaEvent(CUcontext context, bool timed) : context_{context} {
    check(driver().cuEventCreate(&event_, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
          "making an event");
  }
  CudaEvent(const CudaEvent&) = delete;
  CudaEvent& operator=(const CudaEvent&) = delete;
  ~CudaEvent() override {
    const ContextScope scope{context_};
    driver().cuEventDestroy(event_);
  }

  [[nodiscard]] bool done() const override {
    const ContextScope scope{context_};
    const CUresult result = driver().cuEventQuery(event_);
    if (result != CUDA_ERROR_NOT_READY) check(result, "running queued work");
    return result == CUDA_SUCCESS;
  }

  void wait() const override {
    const ContextScope scope{context_};
    check(driver().cuEventSynchronize(event_), "running queued work");
  }

  [[nodiscard]] double seconds_since(const Event& start) const override {
    const ContextScope scope{context_};
    float milliseconds = 0;
    check(driver().cuEventElapsedTime(&milliseconds, static_cast<const CudaEvent&>(start).event_, event_),
          "timing events");
    return milliseconds / 1e3;
  }

  [[nodiscard]] CUevent get() const { return event_; }

 private:
  CUcontext context_;
  CUevent event_ = nullptr;
};

class CudaGraph final : public Graph {
 public:
  /// The context is current.
  CudaGraph(CUcontext context, CUgraph graph) : context_{context} {
    check(driver().cuGraphInstantiateWithFlags(&executable_, graph, 0), "preparing a graph");
  }
  CudaGraph(const CudaGraph&) = delete;
  CudaGraph& operator=(const CudaGraph&) = delete;
  ~CudaGraph() override {
    const ContextScope scope{context_};
    driver().cuGraphExecDestroy(executable_);
  }

  void launch(CUstream stream) const {
    const std::lock_guard lock{mutex_};  // Graphs are the one kind of object that the driver does not lock.
    check(driver().cuGraphLaunch(executable_, stream), "replaying a graph");
  }

 private:
  CUcontext context_;
  CUgraphExec executable_ = nullptr;
  mutable std::mutex mutex_;
};

class CudaQueue final : public Queue {
 public:
  /// A new stream, which does not synchronise with the host's default one.
  explicit CudaQueue(CUcontext context) : context_{context}, is_owned_{true} {
    const ContextScope scope{context_};
    check(driver().cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "making a stream");
  }
  CudaQueue(CUcontext context, CUstream borrowed) : context_{context}, stream_{borrowed} {}
  CudaQueue(const CudaQueue&) = delete;
  CudaQueue& operator=(const CudaQueue&) = delete;
  ~CudaQueue() override {
    const ContextScope scope{context_};
    if (is_owned_) driver().cuStreamDestroy(stream_);
  }

  void run(const Copy& copy) override {
    constexpr std::size_t max_pitch = INT32_MAX;
    const ContextScope scope{context_};
    if (copy.rows > 1 && copy.source.pitch <= max_pitch && copy.target.pitch <= max_pitch) {
      check(copy_pitched(copy), "copying rows");
    } else {
      for (std::size_t row = 0; row < copy.rows; ++row) check(copy_row(copy, row), "copying");
    }
  }

  void run(const TextureCopy& copy) override {
    const TextureLayout& layout = copy.target->layout;
    // The driver counts layers as depth, in a texture of one dimension too.
    const bool has_rows = layout.dimensions > 1;
    CUDA_MEMCPY3D texels{};
    texels.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
    texels.srcDevice = as_device_pointer(copy.source) + copy.offset;
    texels.srcPitch = texels.WidthInBytes = layout.row_bytes();
    texels.srcHeight = texels.Height = has_rows ? layout.extent.y : 1;
    texels.Depth = has_rows ? layout.extent.z : layout.extent.y;
    texels.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    texels.dstArray = static_cast<const CudaTexture*>(copy.target)->array.get();
    const ContextScope scope{context_};
    check(driver().cuMemcpy3DAsync(&texels, stream_), "filling a texture");
  }

  void run(const Fill& fill) override {
    const ContextScope scope{context_};
    check(driver().cuMemsetD8Async(as_device_pointer(fill.handle) + fill.offset, fill.value, fill.bytes,
                                   stream_),
          "filling memory");
  }

  void run(const KernelCall& call) override {
    const auto& [grid, block, shared_bytes, cluster] = call.launch;
    const auto narrow = [](auto value) { return static_cast<unsigned>(value); };
    CUlaunchAttribute clusters{};
    clusters.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    clusters.value.clusterDim = {narrow(cluster.x), narrow(cluster.y), narrow(cluster.z)};
    const CUlaunchConfig config{
        narrow(grid.x),  narrow(grid.y),       narrow(grid.z), narrow(block.x), narrow(block.y),
        narrow(block.z), narrow(shared_bytes), stream_,        &clusters,       cluster == Dim3{} ? 0U : 1U};

    const ContextScope scope{context_};
    const CUresult result =
        driver().cuLaunchKernelEx(&config, static_cast<const CudaKernel*>(call.kernel)->function,
                                  const_cast<void**>(call.arguments.data()), nullptr);
    if (result != CUDA_SUCCESS) throw_error(result, fmt::format("launching '{}'", call.kernel->info.name));
  }

  void replay(const Graph& graph) override {
    const ContextScope scope{context_};
    static_cast<const CudaGraph&>(graph).launch(stream_);
  }

  std::shared_ptr<Event> record(bool timed) override {
    const ContextScope scope{context_};
    auto event = std::make_shared<CudaEvent>(context_, timed);
    check(driver().cuEventRecord(event->get(), stream_), "recording an event");
    return event;
  }

  bool wait(const Event& event) override {
    const auto* ours = dynamic_cast<const CudaEvent*>(&event);
    if (ours == nullptr) return false;
    const ContextScope scope{context_};
    check(driver().cuStreamWaitEvent(stream_, ours->get(), 0), "ordering streams");
    return true;
  }

  void finish() override {
    const ContextScope scope{context_};
    check(driver().cuStreamSynchronize(stream_), "running queued work");
  }

  [[nodiscard]] void* native() const override { return stream_; }

  /// Turns commands into a graph by capturing them from this stream, which nothing else uses.
  [[nodiscard]] std::unique_ptr<Graph> capture(std::span<const Command> commands) {
    const ContextScope scope{context_};
    check(driver().cuStreamBeginCapture(stream_, CU_STREAM_CAPTURE_MODE_RELAXED), "recording a graph");
    std::exception_ptr failure;
    try {
      for (const Command& command : commands) submit(command);
    } catch (...) {
      failure = std::current_exception();
    }
    CUgraph captured = nullptr;
    const CUresult result = driver().cuStreamEndCapture(stream_, &captured);
    const std::unique_ptr<CUgraph_st, CUresult (*)(CUgraph)> graph{captured, driver().cuGraphDestroy};
    if (failure) std::rethrow_exception(failure);
    check(result, "recording a graph");
    return std::make_unique<CudaGraph>(context_, captured);
  }

 private:
  [[nodiscard]] CUresult copy_row(const Copy& copy, std::size_t row) const {
    std::byte* source = copy.source.address(row);
    std::byte* target = copy.target.address(row);
    if (copy.source.on_host)
      return driver().cuMemcpyHtoDAsync(as_device_pointer(target), source, copy.row_bytes, stream_);
    if (copy.target.on_host)
      return driver().cuMemcpyDtoHAsync(target, as_device_pointer(source), copy.row_bytes, stream_);
    return driver().cuMemcpyAsync(as_device_pointer(target), as_device_pointer(source), copy.row_bytes,
                                  stream_);
  }

  [[nodiscard]] CUresult copy_pitched(const Copy& copy) const {
    CUDA_MEMCPY2D rows{};
    rows.srcMemoryType = copy.source.on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
    rows.srcHost = copy.source.address();
    rows.srcDevice = as_device_pointer(copy.source.address());
    rows.srcPitch = copy.source.pitch;
    rows.dstMemoryType = copy.target.on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_UNIFIED;
    rows.dstHost = copy.target.address();
    rows.dstDevice = as_device_pointer(copy.target.address());
    rows.dstPitch = copy.target.pitch;
    rows.WidthInBytes = copy.row_bytes;
    rows.Height = copy.rows;
    return driver().cuMemcpy2DAsync(&rows, stream_);
  }

  CUcontext context_;
  CUstream stream_ = nullptr;
  bool is_owned_ = false;
};

}  // namespace

std::unique_ptr<Queue> CudaDevice::make_queue() { return std::make_unique<CudaQueue>(context_); }

std::unique_ptr<Queue> CudaDevice::borrow_queue(CUstream stream) const {
  return std::make_unique<CudaQueue>(context_, stream);
}

std::unique_ptr<Graph> CudaDevice::make_graph(std::span<const Command> commands) {
  return CudaQueue{context_}.capture(commands);
}

}  // namespace troika::backend::cuda
