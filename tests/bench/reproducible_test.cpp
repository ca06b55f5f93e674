// Hashes, and what reports make of them.
#include <gmock/gmock.h>

#include <bit>

#include "bench/compare/hash.hpp"
#include "tests/bench/made_up.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/errors.hpp"
#include "troika/compare.hpp"

namespace troika::compare {
namespace {

using test::fails;
using test::refuses;
using testing::HasSubstr;

template <typename T>
std::uint64_t hash_as(Type type, const std::vector<T>& values) {
  const Queue queue{open_device("cpu")};
  const Array array{queue.device(), type, {values.size() * sizeof(T) / size_of(type)}};
  queue.upload(values, array.buffer());
  return hash_of(queue, array);
}

TEST(CompareHash, IsFnv1aOfAllTheBytes) {
  EXPECT_EQ(hash_as<std::uint8_t>(Type::u8, {'f', 'o', 'o', 'b', 'a', 'r'}), 0x85944171f73967e8U);
  std::vector<float> values((1 << 20) + 1);
  const std::uint64_t of_zeros = hash_as(Type::f32, values);
  values.back() = -0.0F;
  EXPECT_NE(hash_as(Type::f32, values), of_zeros);
}

template <typename Bits>
void expect_nans_alike(Type type, Bits infinity) {
  const auto hash = [&](Bits second) { return hash_as<Bits>(type, {1, second}); };
  const auto all = static_cast<Bits>(-1);
  const auto minus_infinity = static_cast<Bits>(infinity | std::bit_floor(all));
  EXPECT_EQ(hash(infinity + 1), hash(all)) << name_of(type);
  EXPECT_EQ(hash(minus_infinity + 2), hash(all)) << name_of(type);
  EXPECT_NE(hash(infinity), hash(all)) << name_of(type);
  EXPECT_NE(hash(minus_infinity), hash(all)) << name_of(type);
}

TEST(CompareHash, TakesAllNansAsOne) {
  expect_nans_alike<std::uint16_t>(Type::f16, 0x7C00);
  expect_nans_alike<std::uint16_t>(Type::bf16, 0x7F80);
  for (const Type type : {Type::f32, Type::c32})
    expect_nans_alike(type, std::bit_cast<std::uint32_t>(HUGE_VALF));
  for (const Type type : {Type::f64, Type::c64})
    expect_nans_alike(type, std::bit_cast<std::uint64_t>(HUGE_VAL));
  EXPECT_NE(hash_as<int>(Type::i32, {-1}), hash_as<int>(Type::i32, {-2}));
}

// These change only with a case's inputs, which must be the same bits on every machine and in every release.
TEST(CompareHash, OfABuiltInCaseIsAlwaysTheSame) {
  Suite suite;
  for (const char* name : {"convolve/f32-separable9-20", "scan/f64-100", "sort/f32-100"})
    suite.add_built_in(name);
  const Report report =
      suite.run({.devices = {"cpu"}, .seconds = 1e-3, .probe = false, .reproducible = true});
  std::vector<std::uint64_t> hashes;
  for (const Comparison& one : report.comparisons) {
    if (one.results[0].status == Status::skipped) GTEST_SKIP() << one.results[0].message;
    hashes.push_back(one.results[0].hash.value_or(0));
  }
  EXPECT_THAT(hashes, testing::ElementsAre(0x7E1BD9CD6A06AF58U, 0x829D9610A50C0E47U, 0x275AAC52B76262D9U));
}

/// One case, which the CPU and CUDA ran and OpenCL refused.
Report hashed(std::uint64_t of_cpu, std::uint64_t of_cuda) {
  Report report = made_up_machine();
  report.reproducible = true;
  report.comparisons = {product(
      100, {timed("cpu:0", 2e-5), timed("cuda:0", 1e-5), {"opencl:0", Status::skipped, 0, "no fma"}})};
  report.comparisons[0].results[0].hash = of_cpu;
  report.comparisons[0].results[1].hash = of_cuda;
  return report;
}

TEST(CompareHash, IsShownInEveryFormWithWhetherTheDevicesAgree) {
  const Report same = hashed(UINT64_MAX, UINT64_MAX);
  EXPECT_TRUE(passed(same));
  for (const std::string& text : {to_table(same), to_html(same)}) {
    EXPECT_THAT(text, HasSubstr("0xffffffffffffffff"));
    EXPECT_THAT(text, HasSubstr("agree bit for bit in 1 of the 1"));
    EXPECT_THAT(text, HasSubstr("on opencl:0 was skipped: no fma"));
  }
  EXPECT_THAT(to_csv(same), HasSubstr(",\"0xffffffffffffffff\",1\n"));
  EXPECT_THAT(to_json(same), HasSubstr("\"devices_agree\": true"));

  const Report other = hashed(0, 0xAB);
  EXPECT_FALSE(passed(other));
  for (const std::string& text : {to_table(other), to_html(other)}) {
    EXPECT_THAT(text, HasSubstr("DISAGREE in 1 of the 1"));
    EXPECT_THAT(text, HasSubstr("0x0000000000000000 on cpu:0; 0x00000000000000ab on cuda:0"));
  }
  EXPECT_THAT(to_csv(other), HasSubstr(",\"0x00000000000000ab\",0\n"));
  EXPECT_THAT(to_json(other), HasSubstr("\"devices_agree\": false"));
}

TEST(CompareHash, IsReadBackOrRefused) {
  const std::string json = to_json(hashed(UINT64_MAX, 0xAB));
  EXPECT_EQ(to_json(from_json(json)), json);
  const std::string good = "\"0x00000000000000ab\"";
  for (const char* bad :
       {"171", "null", "\"\"", "\"0xab\"", "\"0x00000000000000ag\"", "\"0x100000000000000ab\""}) {
    std::string spoilt = json;
    spoilt.replace(json.find(good), good.size(), bad);
    EXPECT_TRUE(refuses("cases[0].results[1].hash", [&] { return from_json(spoilt); })) << bad;
  }
}

TEST(CompareHash, IsHeldAgainstOtherRunsOfTheSameMode) {
  const test::Folder folder;
  folder.put("a.json", to_json(hashed(1, 1)));
  folder.put("b.json", to_json(hashed(2, 2)));
  folder.put("plain.json", to_json(made_up_report()));
  const auto run = [&](const std::string& arguments) {
    return test::run_troika(folder, "compare " + arguments);
  };
  EXPECT_EQ(run("--load a.json a.json --reproducible --baseline a.json").status, 0);

  const test::Outcome merged = run("--load a.json b.json");
  EXPECT_EQ(merged.status, 1);
  EXPECT_THAT(merged.out, HasSubstr("1 on a/cpu:0, a/cuda:0; 0x0000000000000002 on b/cpu:0, b/cuda:0"));
  const test::Outcome changed = run("--load b.json --baseline a.json");
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.out, HasSubstr("OTHER BITS"));

  EXPECT_TRUE(fails(run("--load a.json plain.json"), 2, "cannot be merged"));
  EXPECT_TRUE(fails(run("--load plain.json --reproducible"), 2, "has no hashes"));
  EXPECT_TRUE(fails(run("--load a.json --baseline plain.json"), 2, "made without --reproducible"));
  EXPECT_TRUE(fails(run("matmul/f32-100 --baseline a.json"), 2, "made with --reproducible"));
  EXPECT_TRUE(
      refuses("cannot be held against", [] { return changes_since(made_up_report(), hashed(1, 1)); }));
}

}  // namespace
}  // namespace troika::compare
