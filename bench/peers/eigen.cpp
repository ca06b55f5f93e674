#include <Eigen/IterativeLinearSolvers>
#include <Eigen/SparseCore>

#include "bench/peer.hpp"
#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

using Matrix = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor, std::int32_t>>;
using Vector = Eigen::Map<Eigen::VectorXd>;

Vector vector_of(const Array& array) { return {host_data<double>(array), array.size()}; }

Matrix matrix_of(const Operands& operands) {
  const std::vector<Array>& in = operands.inputs;
  return {operands.output.size(),
          in[3].size(),
          in[2].size(),
          host_data<std::int32_t>(in[0]),
          host_data<std::int32_t>(in[1]),
          host_data<double>(in[2])};
}

Call prepare_product(const Queue& /*queue*/, const Operands& operands) {
  return [&operands] {
    vector_of(operands.output).noalias() = matrix_of(operands) * vector_of(operands.inputs[3]);
  };
}

/// With both triangles of a row-major matrix, its products take all threads.
Call prepare_cg(const Queue& /*queue*/, const Operands& operands) {
  return [&operands] {
    Eigen::ConjugateGradient<Matrix::PlainObject, Eigen::Lower | Eigen::Upper, Eigen::IdentityPreconditioner>
        solver;
    solver.setMaxIterations(compare::SparseCase::iterations).setTolerance(0).compute(matrix_of(operands));
    vector_of(operands.output) = solver.solve(vector_of(operands.inputs[3]));
  };
}

std::string describe() { return std::to_string(Eigen::nbThreads()) + " threads"; }

bool is_product(const compare::Case& subject) {
  return is_sparse_f64(subject, compare::SparseCase::Job::product) && subject.sparse->vectors == 1;
}

const Registration product{Peer{"sparse", "eigen", Backend::cpu, prepare_product, describe, is_product}};
const Registration cg{Peer{"sparse", "eigen", Backend::cpu, prepare_cg, nullptr, is_plain_cg}};

}  // namespace
}  // namespace troika::bench
