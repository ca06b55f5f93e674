#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

class Programs : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Programs);

TEST_P(Programs, DescribeTheirKernels) {
  const Kernel add = sample(device(), "add");
  EXPECT_EQ(add.info().name, "add");
  EXPECT_GE(add.info().max_block_threads, 64);
  EXPECT_LE(add.info().max_block_threads, device().info().max_block_threads);
  EXPECT_EQ(add.info().registers.value_or(0) > 0, device().backend() == Backend::cuda);
  EXPECT_EQ(add.info().spill_bytes.has_value(), device().backend() != Backend::cpu);
  EXPECT_EQ(sample_program(device()).binary().empty(), device().backend() == Backend::cpu);
}

TEST_P(Programs, RefuseUnknownNames) {
  EXPECT_TRUE(refuses("samples has no kernel 'absent'", [&] { return sample(device(), "absent"); }));
  EXPECT_TRUE(refuses("no variable 'absent'", [&] { return sample_program(device()).variable("absent"); }));
}

TEST_P(Programs, NeedTheirBackendsPart) {
  const std::string part = "`" + std::string{name_of(device().backend())} + "`";
  EXPECT_TRUE(refuses(part, [&] { return Program{device(), {}}; }));
}

TEST_P(Programs, RefuseMalformedDefines) {
  EXPECT_TRUE(refuses("macro's name", [&] { return Program{device(), {.defines = {{"A B", "1"}}}}; }));
  EXPECT_TRUE(refuses("spans lines", [&] { return Program{device(), {.defines = {{"A", "1\n2"}}}}; }));
}

class Compiling : public CompilerTest {};
TROIKA_ON_EVERY_DEVICE(Compiling);

TEST_P(Compiling, TakesDefinesAndOptions) {
  ProgramSource source = storing("SUM * FACTOR");
  source.defines = {{"SUM", "(3 + 4)"}};
  source.cuda_options = {"-DFACTOR=6", "--std=c++17"};
  source.opencl_options = {"-DFACTOR=6", "-cl-std=CL1.2"};
  EXPECT_EQ(answer_of(queue(), Program{device(), source}), 42);
}

TEST_P(Compiling, KeepsTheSourcesLineNumbers) {
  ProgramSource source = storing("__LINE__");
  source.defines = {{"A", "1"}, {"B", "2"}};
  EXPECT_EQ(answer_of(queue(), Program{device(), source}), 2);
}

TEST_P(Compiling, FailsWithTheCompilersLog) {
  for (const char* words : {"misspelt_name", "cannot build answer.src"}) {
    EXPECT_TRUE(throws(ErrorCode::compile_failed, words,
                       [&] { return Program{device(), storing("misspelt_name")}; }));
  }
  EXPECT_EQ(answer_of(queue(), Program{device(), storing("1")}), 1);
}

TEST_P(Compiling, FailsOnAnUnknownOption) {
  ProgramSource source = storing("1");
  source.cuda_options = source.opencl_options = {"--no-such-option"};
  EXPECT_TRUE(throws(ErrorCode::compile_failed, "no-such-option", [&] { return Program{device(), source}; }));
}

}  // namespace
}  // namespace troika::test
