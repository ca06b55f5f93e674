// Every kernel once or twice, on arrays so small that Oclgrind can interpret them. The values are small whole
// numbers, so a result is exactly the CPU backend's, which the other tests hold against the references.
#include "reference/fft.hpp"
#include "tests/kernels/sparse/fixture.hpp"
#include "tests/support/placed.hpp"
#include "troika/troika.hpp"

namespace troika::test {
namespace {

Array digits(const Queue& queue, Type type, const Shape& shape, int highest = 9) {
  const std::int64_t count = shape.size() * (is_complex(type) ? 2 : 1);
  const std::vector<std::byte> bytes =
      reference::to_bytes(type, reference::random_numbers(Type::i32, count, count, 0, highest));
  Array array{queue.device(), type, shape};
  queue.upload(bytes, array.buffer());
  return array;
}

class Portable : public DeviceTest {
 protected:
  /// `error` is relative, in the 2-norm, for results that are rounded.
  template <typename Operation>
  void expect_as_on_cpu(Type type, const Shape& shape, const Operation& operation, double error = 0) const {
    const auto result_on = [&](const Queue& on) {
      const Placed output{on, type, shape};
      operation(on, output.array());
      return output.read();
    };
    EXPECT_LE(reference::relative_error(result_on(queue()), result_on(Queue{open_device("cpu")})), error)
        << name_of(type) << " " << to_string(shape);
  }

  [[nodiscard]] Type widest() const { return device().info().has_f64 ? Type::f64 : Type::f32; }
  [[nodiscard]] bool can_reproduce() const {
    return device().info().has_fma && device().info().has_denormals && device().info().has_exact_division;
  }
};
TROIKA_ON_BACKEND(Portable, Backend::opencl);

TEST_P(Portable, CopyElementwiseAndTake) {
  expect_as_on_cpu(Type::f32, {35, 70}, [](const Queue& on, const Array& y) {
    copy(on, digits(on, Type::u8, {70, 35}).transposed(), y);
  });
  expect_as_on_cpu(Type::f32, {3, 401}, [](const Queue& on, const Array& y) {
    fma(on, digits(on, Type::f32, {401}), 2, digits(on, Type::u8, {3, 1}), y);
  });
  expect_as_on_cpu(Type::f32, {300, 3}, [](const Queue& on, const Array& y) {
    take(on, digits(on, Type::f32, {10, 3}), digits(on, Type::i32, {300}), y, {.axis = 0});
  });
}

TEST_P(Portable, Matmul) {
  const auto product = [&](Type type, int m, int n, int k, const std::string& variant = "") {
    expect_as_on_cpu(type, {m, n}, [&](const Queue& on, const Array& c) {
      matmul(on, digits(on, type, {m, k}, 3), digits(on, type, {n, k}, 3).transposed(), c,
             {.variant = on == queue() ? variant : ""});
    });
  };
  for (const std::string& variant : matmul_variants(device(), Type::f32))
    product(Type::f32, 37, 33, 5, variant);
  product(Type::f32, 3, 2, 520);
  product(Type::f16, 9, 20, 20);
  product(Type::c32, 5, 6, 7);
  product(widest(), 17, 9, 19);
}

TEST_P(Portable, Reduce) {
  const auto reduction = [&](Type type, const Shape& shape, const ReduceOptions& options) {
    expect_as_on_cpu(
        reduce_type(type, options.op), reduce_shape(shape, options.axis),
        [&](const Queue& on, const Array& y) { reduce(on, digits(on, type, shape), y, options); },
        options.op == ReduceOp::variance ? 1e-6 : 0);
  };
  reduction(Type::f32, {40'001}, {});
  reduction(Type::f32, {300, 9}, {ReduceOp::variance, 0});
  reduction(Type::u8, {9, 300}, {ReduceOp::argmax, 1});
  if (!can_reproduce()) return;
  reduction(Type::f32, {9001}, {.reproducible = true});
  reduction(Type::f32, {130, 9}, {.axis = 0, .reproducible = true});
}

TEST_P(Portable, Convolve) {
  const auto filtering = [&](Type type, const Shape& shape, const Filter& filter,
                             const ConvolveOptions& options = {}) {
    expect_as_on_cpu(
        type, shape,
        [&](const Queue& on, const Array& y) { convolve(on, digits(on, type, shape), filter, y, options); },
        options.method == ConvolveMethod::fft ? 1e-6 : 0);
  };
  const auto dense = [](int rows, int columns) {
    std::vector<double> weights(rows * columns, 1);
    weights[0] = 2;
    return Filter{weights, {rows, columns}};
  };
  filtering(Type::f32, {23, 28}, dense(5, 5));
  filtering(Type::f32, {9, 70}, dense(3, 3));
  filtering(Type::f32, {11, 13, 3}, dense(4, 9), {.border = Border::wrap});
  filtering(Type::f32, {19, 70}, Filter::separable({1, 2, 3, 1, 1, 2, 1, 1, 1}, {1, 0, 2, 1, 1, 1, 2, 3, 1}));
  filtering(Type::f32, {9, 10}, dense(3, 3), {.method = ConvolveMethod::fft});
}

TEST_P(Portable, WideVectorsOfBytes) {
  expect_as_on_cpu(Type::u8, {22, 24, 4}, [](const Queue& on, const Array& y) {
    convolve(on, digits(on, Type::u8, {22, 24, 4}), Filter::sharpen(), y);
  });
}

TEST_P(Portable, Fft) {
  const auto transform = [&](Type type, const Shape& shape, const FftOptions& options = {}) {
    expect_as_on_cpu(
        Type::c32, reference::spectrum_shape(type, shape, options.axes),
        [&](const Queue& on, const Array& y) { fft(on, digits(on, type, shape), y, options); },
        options.reproducible ? 0 : 2 * reference::fft_error_bound(type, shape, options.axes));
  };
  for (const int length : {256, 60, 67}) transform(Type::c32, {3, length});
  transform(Type::c32, {16, 6}, {.axes = {0, 1}});
  transform(Type::c32, {2053});
  transform(Type::f32, {2, 24});
  transform(Type::f32, {6, 9}, {.axes = {1, 0}});
  if (!can_reproduce()) return;
  for (const int length : {256, 60}) transform(Type::c32, {3, length}, {.reproducible = true});
}

TEST_P(Portable, InPlace) {
  const auto in_place = [&](Type type, const Shape& shape, const auto& operation) {
    expect_as_on_cpu(
        type, shape,
        [&](const Queue& on, const Array& y) {
          copy(on, digits(on, type, shape), y);
          operation(on, y);
        },
        is_complex(type) ? 1e-6 : 0);
  };
  for (const bool reproducible : {false, can_reproduce()}) {
    for (const int length : {256, 60})
      in_place(Type::c32, {2, length},
               [&](const Queue& on, const Array& y) { fft(on, y, y, {.reproducible = reproducible}); });
  }
  in_place(Type::f32, {2, 700}, [](const Queue& on, const Array& y) { scan(on, y, y, {true, 1}); });
  in_place(Type::f32, {2, 70}, [](const Queue& on, const Array& y) { sort(on, y, y); });
}

TEST_P(Portable, Scan) {
  expect_as_on_cpu(Type::i64, {9001},
                   [](const Queue& on, const Array& y) { scan(on, digits(on, Type::i32, {9001}), y); });
  expect_as_on_cpu(Type::f32, {70, 9}, [](const Queue& on, const Array& y) {
    scan(on, digits(on, Type::f32, {70, 9}), y, {true, 0});
  });
}

TEST_P(Portable, Sort) {
  expect_as_on_cpu(Type::u32, {4500}, [](const Queue& on, const Array& y) {
    sort(on, digits(on, Type::u32, {4500}, 1 << 20), y);
  });
  expect_as_on_cpu(Type::i64, {3, 70},
                   [](const Queue& on, const Array& y) { argsort(on, digits(on, Type::f32, {3, 70}), y); });
}

TEST_P(Portable, RandomAndHistogram) {
  expect_as_on_cpu(Type::u32, {1001},
                   [](const Queue& on, const Array& y) { random_bits(on, y, {.seed = 4, .offset = 3}); });
  for (const Type type : {Type::u8, Type::f32}) {
    expect_as_on_cpu(Type::i64, {8}, [&](const Queue& on, const Array& y) {
      histogram(on, digits(on, type, {3001}), y, {.range = {{0, 8}}});
    });
  }
}

TEST_P(Portable, Sparse) {
  Sparse rows = with_lengths(3000, {3, 0, 2900, 40, 1});
  std::ranges::fill(rows.values, 2);
  for (const Shape& shape : {Shape{3000}, Shape{3000, 3}}) {
    expect_as_on_cpu(Type::f32, shape.rank() == 1 ? Shape{5} : Shape{5, 3},
                     [&](const Queue& on, const Array& y) {
                       spmv(on, upload_sparse(on, rows, Type::f32), digits(on, Type::f32, shape), y);
                     });
  }
  for (const SolveMethod method : {SolveMethod::cg, SolveMethod::bicgstab}) {
    expect_as_on_cpu(
        Type::f32, {9},
        [&](const Queue& on, const Array& x) {
          const SparseMatrix a = upload_sparse(on, reference::grid(2, 3), Type::f32);
          solve(on, a, digits(on, Type::f32, {9}), x, {method, Preconditioner{on, a, Preconditioning::ilu0}});
        },
        1e-4);
  }
}

}  // namespace
}  // namespace troika::test
