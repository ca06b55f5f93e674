// Sharing handles with a CUDA host, and what only CUDA's programs have.
#include "troika/interop/cuda.hpp"

#include <cuda.h>

#include <future>

#include "tests/runtime/support/drivers.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/operations.hpp"

namespace troika::test {
namespace {

constexpr std::string_view answer_ptx = R"(
.version 7.0
.target sm_75
.address_size 64
.visible .entry answer(.param .u64 out) {
  .reg .b64 %address<2>;
  .reg .b32 %value;
  ld.param.u64 %address0, [out];
  cvta.to.global.u64 %address1, %address0;
  mov.u32 %value, 42;
  st.global.u32 [%address1], %value;
  ret;
})";

ProgramSource binary(std::string_view code) { return {.cuda_binary = std::as_bytes(std::span{code})}; }

void check(CUresult result) {
  if (result != CUDA_SUCCESS)
    throw std::runtime_error{"the host's own call gave CUDA error " + std::to_string(result)};
}

CUcontext current_context() {
  CUcontext context = nullptr;
  check(CUDA(cuCtxGetCurrent)(&context));
  return context;
}

/// A host's context, with a stream and some memory. It is current for as long as it lives.
class Host {
 public:
  enum class Context { primary, own };

  Host(const Device& device, Context kind) : is_own_{kind == Context::own} {
    check(CUDA(cuCtxPushCurrent)(cuda_context(device)));
    if (is_own_) {
      CUdevice ordinal = 0;
      check(CUDA(cuCtxGetDevice)(&ordinal));
      check(CUDA(cuCtxPopCurrent)(&context));
      // By its versioned name, since cuCtxCreate's parameters changed in CUDA 13. It pushes the context.
      using Create = CUresult (*)(CUcontext*, unsigned, CUdevice);
      check(reinterpret_cast<Create>(driver_symbol("libcuda.so.1", "cuCtxCreate_v2"))(&context, 0, ordinal));
    }
    context = current_context();
    check(CUDA(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
    check(CUDA(cuMemAlloc)(&memory, 4 * sizeof(int)));
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    CUDA(cuMemFree)(memory);
    CUDA(cuStreamDestroy)(stream);
    CUDA(cuCtxPopCurrent)(&context);
    if (is_own_) CUDA(cuCtxDestroy)(context);
  }

  [[nodiscard]] void* pointer() const { return reinterpret_cast<void*>(memory); }

  CUcontext context = nullptr;
  CUstream stream = nullptr;
  CUdeviceptr memory = 0;

 private:
  bool is_own_;
};

Ints read(CUstream stream, const void* pointer, std::size_t count) {
  Ints values(count);
  check(CUDA(cuMemcpyDtoHAsync)(values.data(), reinterpret_cast<CUdeviceptr>(pointer), count * sizeof(int),
                                stream));
  check(CUDA(cuStreamSynchronize)(stream));
  return values;
}

/// Makes every kind of call, and looks at the thread's context after each.
void expect_context_kept(const std::string& id) {
  CUcontext before = current_context();
  const auto kept = [&](const char* after) { EXPECT_EQ(current_context(), before) << "after " << after; };
  {
    (void)list_devices();
    const Queue queue{open_device(id)};
    const Device& device = queue.device();
    kept("opening");
    const Program program{device, binary(answer_ptx)};
    EXPECT_EQ(answer_of(queue, program), 42);
    kept("loading, launching and transfers");
    Ints own(1024);
    const Array array{device, Type::i32, {1024}};
    const Event start = queue.upload_async(PinnedBuffer{device, 4096}, array);
    queue.download_async(array, PinnedBuffer{device, own});
    kept("pinning");
    queue.replay(Graph{device, [&](const Queue& recorder) { recorder.fill(array.buffer(), 0); }});
    kept("a graph");
    queue.wait(start);
    EXPECT_GE(seconds_between(start, queue.record()), 0);
    EXPECT_TRUE(start.done());
    kept("events");
    for (const Operation& operation : built_in_operations(queue)) operation.run(queue);
    kept("the operations");
    (void)borrow_cuda_memory(device, cuda_pointer(array.buffer()), 4);
    EXPECT_EQ(borrow_cuda_stream(cuda_stream(queue)).device(), device);
    kept("borrowing");
    EXPECT_THROW(Program(device, binary(".version 7.0 nonsense")), Error);
    kept("an error");
    device.trim();
    kept("trimming");
  }
  kept("destroying");
}

class CudaHost : public RuntimeTest {};
TROIKA_ON_BACKEND(CudaHost, Backend::cuda);

TEST_P(CudaHost, KeepsItsCurrentContext) {
  std::async(std::launch::async, [&] {
    ASSERT_EQ(current_context(), nullptr);
    expect_context_kept(GetParam());
    EXPECT_TRUE(refuses("current context", [] { return borrow_cuda_stream(nullptr); }));
    for (const Host::Context kind : {Host::Context::primary, Host::Context::own}) {
      {
        const Host host{device(), kind};
        expect_context_kept(GetParam());
      }
      EXPECT_EQ(current_context(), nullptr) << "something was left on the stack of contexts";
    }
  }).get();
}

TEST_P(CudaHost, LendsAStreamAndMemoryOfEitherContext) {
  for (const Host::Context kind : {Host::Context::primary, Host::Context::own}) {
    const Host host{device(), kind};
    {
      const Queue lent = borrow_cuda_stream(host.stream);
      EXPECT_EQ(lent.device() == device(), kind == Host::Context::primary);
      EXPECT_EQ(cuda_context(lent.device()), host.context);
      EXPECT_EQ(cuda_stream(lent), host.stream);
      EXPECT_EQ(borrow_cuda_stream(nullptr).device(), lent.device());
      const Buffer buffer = borrow_cuda_memory(lent.device(), host.pointer(), 4 * sizeof(int));
      check(CUDA(cuMemsetD32Async)(host.memory, 5, 4, host.stream));
      lent.launch(sample(lent.device(), "append"), {.grid = {4}}, buffer, 1);
      EXPECT_EQ(read(host.stream, host.pointer(), 4), Ints(4, 51));
    }
    EXPECT_EQ(read(host.stream, host.pointer(), 4), Ints(4, 51));
  }
}

TEST_P(CudaHost, CopiesAndWaitsBetweenTwoContexts) {
  const Host host{device(), Host::Context::own};
  const Queue lent = borrow_cuda_stream(host.stream);
  const Array theirs = lent.upload(iota(6));
  const Array ours{device(), Type::i32, {4}};
  queue().wait(lent.record());
  queue().copy(theirs.buffer(), ours.buffer(), {.row_bytes = 8, .rows = 2, .source_pitch = 12});
  EXPECT_EQ(queue().download<int>(ours), (Ints{0, 1, 3, 4}));
  queue().copy(ours.buffer(), theirs.buffer());
  EXPECT_EQ(lent.download<int>(theirs), (Ints{0, 1, 3, 4, 4, 5}));
}

TEST_P(CudaHost, UsesOurHandles) {
  const Host host{device(), Host::Context::primary};
  const Counter counter{queue()};
  counter.add(queue(), 5);
  EXPECT_EQ(read(cuda_stream(queue()), cuda_pointer(counter.array().buffer()), 1), Ints{5});
}

TEST_P(CudaHost, CannotLendPageableMemory) {
  Ints pageable(4);
  EXPECT_TRUE(refuses("can reach", [&] { return borrow_cuda_memory(device(), pageable.data(), 16); }));
}

class CudaPrograms : public RuntimeTest {};
TROIKA_ON_BACKEND(CudaPrograms, Backend::cuda);

TEST_P(CudaPrograms, LoadPtxAndFatbins) {
  EXPECT_EQ(answer_of(queue(), Program{device(), binary(answer_ptx)}), 42);
  const Program fatbin{device(), {.cuda_binary = sample_fatbin()}};
  const Array x = queue().upload(Ints{1});
  queue().launch(fatbin.kernel("add"), {}, x.buffer(), 2);
  EXPECT_EQ(queue().download<int>(x), Ints{3});
}

TEST_P(CudaPrograms, RefuseBadCodeWithTheDriversLog) {
  std::string misspelt{answer_ptx};
  misspelt.replace(misspelt.find("mov.u32"), 3, "muv");
  EXPECT_TRUE(throws(ErrorCode::compile_failed, "muv", [&] { return Program{device(), binary(misspelt)}; }));
  ProgramSource both = storing("1");
  both.cuda_binary = sample_fatbin();
  EXPECT_TRUE(refuses("both", [&] { return Program{device(), both}; }));
}

TEST_P(CudaPrograms, HaveConstantVariables) {
  const Program program{device(), {.cuda_binary = sample_fatbin()}};
  const Array coefficients{program.variable("coefficients"), Type::i32, {4}};
  EXPECT_EQ(queue().download<int>(coefficients), (Ints{1, 2, 3, 4}));
  queue().upload(Ints{8, 7, 6, 5}, coefficients);
  const Array out{device(), Type::i32, {4}};
  queue().launch(program.kernel("read_coefficients"), {.block = {4}}, out.buffer());
  EXPECT_EQ(queue().download<int>(out), (Ints{8, 7, 6, 5}));
}

TEST_P(CudaPrograms, RunInClusters) {
  if (device().info().compute_capability != 90) GTEST_SKIP() << "the fatbin has clusters for sm_90 alone";
  const Kernel locate = sample(device(), "locate_in_cluster");
  const Array out{device(), Type::i32, {8}};
  queue().launch(locate, {.grid = {8}, .cluster = {4}}, out.buffer());
  EXPECT_EQ(queue().download<int>(out), (Ints{40, 41, 42, 43, 40, 41, 42, 43}));
  queue().replay(Graph{device(), [&](const Queue& recorder) {
                         recorder.launch(locate, {.grid = {8}, .cluster = {2}}, out.buffer());
                       }});
  EXPECT_EQ(queue().download<int>(out), (Ints{20, 21, 20, 21, 20, 21, 20, 21}));
  EXPECT_TRUE(
      refuses("do not divide", [&] { queue().launch(locate, {.grid = {6}, .cluster = {4}}, out.buffer()); }));
}

class Nvrtc : public CompilerTest {};
TROIKA_ON_BACKEND(Nvrtc, Backend::cuda);

TEST_P(Nvrtc, GivesACubinThatLoadsAgain) {
  const std::vector<std::byte> cubin = Program{device(), storing("9")}.binary();
  EXPECT_EQ(answer_of(queue(), Program{device(), {.cuda_binary = cubin}}), 9);
}

TEST_P(Nvrtc, TakesAnArchitectureFromTheOptions) {
  ProgramSource source = storing("__CUDA_ARCH__");
  source.cuda_options = {"-arch=compute_75"};
  EXPECT_EQ(answer_of(queue(), Program{device(), source}), 750);
}

TEST_P(Nvrtc, WantsExternC) {
  const Program program{device(), {.cuda = "__global__ void mangled() {}"}};
  EXPECT_TRUE(refuses("extern \"C\"", [&] { return program.kernel("mangled"); }));
}

TEST_P(Nvrtc, ReportsAStack) {
  const Program program{device(), {.cuda = R"(extern "C" __global__ void indexed(int* x) {
    int values[256];
    for (int i = 0; i < 256; ++i) values[i] = x[i];
    x[0] = values[x[256]];
  })"}};
  EXPECT_GE(program.kernel("indexed").info().spill_bytes.value_or(0), 1024U);
}

}  // namespace
}  // namespace troika::test
