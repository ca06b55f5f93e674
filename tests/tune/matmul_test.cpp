// Which products get which entry of the tuning file.
#include "kernels/matmul/tuned.hpp"
#include "kernels/matmul/tuning_class.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/tuning.hpp"

namespace troika::test {
namespace {

using kernels::matmul_class_side;

// Users' files hold these classes, so none of this may change.
static_assert(matmul_class_side(181, 181, 181) == 0 && matmul_class_side(182, 182, 182) == 256);
static_assert(matmul_class_side(724, 724, 724) == 512 && matmul_class_side(725, 725, 725) == 1024);
static_assert(matmul_class_side(2896, 2896, 2896) == 2048 && matmul_class_side(2897, 2897, 2897) == 4096);
static_assert(matmul_class_side(1024, 512, 1024) == 1024 && matmul_class_side(1024, 511, 1024) == 0);
static_assert(matmul_class_side(1024, 1024, 0) == 0);
static_assert(matmul_class_side((1 << 30) - 1, 1 << 29, 1 << 29) == 4096);
static_assert(matmul_class_side(1 << 30, 1 << 29, 1 << 29) == 0);

class TunedMatmul : public DeviceTest {};
TROIKA_ON_EVERY_DEVICE(TunedMatmul);

TEST_P(TunedMatmul, TakesAListedVariantForItsClassAlone) {
  const Folder folder;
  const ScopedTuningFile file{device(), folder.path("tuning.txt")};
  const Array ones = queue().upload(std::vector<float>(200 * 200, 1), {200, 200});
  const Array product{device(), Type::f32, ones.shape()};
  const kernels::Matrices matrices{ones.buffer(), 0, 200, 1, 0};
  const kernels::MatmulProblem problem{Type::f32, Type::f32, matrices, matrices, matrices,        1, 200,
                                       200,       200,       1,        0,        Precision::full, {}};
  const auto variant_if = [&](auto member, auto value) {
    kernels::MatmulProblem other = problem;
    other.*member = value;
    return kernels::tuned_variant(device(), other);
  };

  const std::string listed = matmul_variants(device(), Type::f32).back();
  for (const std::string& stored : {std::string{"retired"}, listed}) {
    store_tuning(device().info(), {"matmul", "f32-full-256", stored});
    EXPECT_EQ(kernels::tuned_variant(device(), problem), stored == listed ? listed : "");
    queue().fill(product.buffer(), 0);
    matmul(queue(), ones, ones, product);
    EXPECT_EQ(queue().download<float>(product), std::vector<float>(200 * 200, 200));
  }
  EXPECT_EQ(variant_if(&kernels::MatmulProblem::batch, 2), "");
  EXPECT_EQ(variant_if(&kernels::MatmulProblem::m, 1), "");
  EXPECT_EQ(variant_if(&kernels::MatmulProblem::type, Type::f16), "");
  EXPECT_EQ(variant_if(&kernels::MatmulProblem::precision, Precision::tf32), "");
  // On a CPU, the last variant adds in an order of its own.
  EXPECT_EQ(variant_if(&kernels::MatmulProblem::reproducible, true),
            listed.starts_with("fma-") ? listed : "");
}

}  // namespace
}  // namespace troika::test
