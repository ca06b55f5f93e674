// Occupancy against NVIDIA's own answers: the toolkit's calculator, which needs no GPU, and the driver.
#include <cuda.h>
#include <cuda_occupancy.h>

#include <cstdlib>
#include <filesystem>
#include <random>

#include "tests/runtime/support/drivers.hpp"
#include "tests/support/devices.hpp"
#include "troika/interop/cuda.hpp"
#include "troika/occupancy.hpp"

namespace troika::test {
namespace {

int calculated_blocks(const Architecture& chip, const BlockUsage& block) {
  const int capability = std::stoi(chip.name.substr(3));
  cudaOccDeviceProp device;
  device.computeMajor = capability / 10;
  device.computeMinor = capability % 10;
  device.maxThreadsPerBlock = chip.max_block_threads;
  device.maxThreadsPerMultiprocessor = chip.max_warps * chip.warp_width;
  device.regsPerBlock = device.regsPerMultiprocessor = chip.registers;
  device.warpSize = chip.warp_width;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = chip.shared_bytes;
  device.numSms = chip.multiprocessors;
  device.sharedMemPerBlockOptin = chip.max_block_shared_bytes;
  device.reservedSharedMemPerBlock = chip.reserved_shared_bytes;
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = chip.max_block_threads;
  kernel.numRegs = block.registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = chip.max_block_shared_bytes;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  const cudaOccError status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state,
                                                                      block.threads, block.shared_bytes);
  return status == CUDA_OCC_SUCCESS ? result.activeBlocksPerMultiprocessor : -1;
}

TEST(Occupancy, AgreesWithTheToolkitsCalculator) {
  std::mt19937 engine{7};
  const auto up_to = [&](int most) { return std::uniform_int_distribution{1, most}(engine); };
  for (const char* name : {"sm_35", "sm_52", "sm_61", "sm_70", "sm_75", "sm_80", "sm_86", "sm_87", "sm_89",
                           "sm_90", "sm_100", "sm_120"}) {
    const Architecture chip = architecture_named(name);
    if (chip.name.size() > 5 && CUDA_VERSION < 12080) continue;
    for (int trial = 0; trial < 2000; ++trial) {
      const BlockUsage block{up_to(1 << up_to(10)), up_to(255 >> (up_to(4) - 1)),
                             static_cast<std::size_t>(up_to(1 << up_to(18)) - 1)};
      ASSERT_EQ(occupancy(chip, block).blocks, calculated_blocks(chip, block))
          << name << ": " << block.threads << " threads, " << block.registers << " registers, "
          << block.shared_bytes;
    }
  }
}

#if CUDA_VERSION >= 12040
class CudaOccupancy : public DeviceTest {
 protected:
  static int attribute(CUfunction function, CUfunction_attribute which) {
    int value = 0;
    EXPECT_EQ(CUDA(cuFuncGetAttribute)(&value, which, function), CUDA_SUCCESS);
    return value;
  }

  static void expect_agreement(const Architecture& chip, CUfunction function) {
    const char* name = "";
    ASSERT_EQ(CUDA(cuFuncLoad)(function), CUDA_SUCCESS);
    ASSERT_EQ(CUDA(cuFuncGetName)(&name, function), CUDA_SUCCESS);
    const int registers = attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS);
    const int fixed = attribute(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    const int room = static_cast<int>(chip.max_block_shared_bytes) - fixed;
    ASSERT_EQ(CUDA(cuFuncSetAttribute)(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, room),
              CUDA_SUCCESS);
    const int most = attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    for (const int threads : {32, most / 2 + 1, most}) {
      for (const int dynamic : {0, room / 7, room / 2, room}) {
        int blocks = 0;
        ASSERT_EQ(CUDA(cuOccupancyMaxActiveBlocksPerMultiprocessor)(&blocks, function, threads, dynamic),
                  CUDA_SUCCESS);
        EXPECT_EQ(occupancy(chip, {threads, registers, static_cast<std::size_t>(fixed + dynamic)}).blocks,
                  blocks)
            << name << " with " << threads << " threads and " << dynamic << " dynamic bytes";
      }
    }
  }
};

TEST_P(CudaOccupancy, AgreesWithTheDriverForEveryBuiltInKernel) {
  const std::optional<Architecture> chip = architecture_of(device().info());
  if (!chip) GTEST_SKIP() << "this GPU's architecture is not known";
  // The files that the library embeds. The variable is for a program that was taken from its build folder.
  const char* const moved = std::getenv("TROIKA_TEST_FATBINS");
  const std::filesystem::path folder = moved != nullptr ? moved : TROIKA_BUILD_FOLDER;
  if (!std::filesystem::is_directory(folder))
    GTEST_SKIP() << "there is no " << folder << "; set TROIKA_TEST_FATBINS";
  ASSERT_EQ(CUDA(cuCtxPushCurrent_v2)(cuda_context(device())), CUDA_SUCCESS);
  int kernels = 0;
  for (const auto& file : std::filesystem::recursive_directory_iterator{folder}) {
    if (file.path().extension() != ".fatbin") continue;
    CUmodule module = nullptr;
    ASSERT_EQ(CUDA(cuModuleLoad)(&module, file.path().c_str()), CUDA_SUCCESS);
    unsigned count = 0;
    ASSERT_EQ(CUDA(cuModuleGetFunctionCount)(&count, module), CUDA_SUCCESS);
    std::vector<CUfunction> functions(count);
    ASSERT_EQ(CUDA(cuModuleEnumerateFunctions)(functions.data(), count, module), CUDA_SUCCESS);
    for (CUfunction function : functions) expect_agreement(*chip, function);
    kernels += static_cast<int>(count);
    CUDA(cuModuleUnload)(module);
  }
  CUDA(cuCtxPopCurrent_v2)(nullptr);
  EXPECT_GT(kernels, 100);
}

TROIKA_ON_BACKEND(CudaOccupancy, Backend::cuda);
#endif

}  // namespace
}  // namespace troika::test
