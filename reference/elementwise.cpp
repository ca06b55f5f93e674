#include "reference/elementwise.hpp"

#include <cmath>

#include "reference/numbers.hpp"

namespace troika::reference {

using Op = ElementwiseOp;

long double elementwise(Op op, long double a, long double b, long double c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::fma: return std::fma(a, b, c);
    case Op::minimum: return std::isunordered(a, b) ? a + b : std::fmin(a, b);
    case Op::maximum: return std::isunordered(a, b) ? a + b : std::fmax(a, b);
    case Op::abs: return std::abs(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::tanh: return std::tanh(a);
    case Op::hypot: return std::hypot(a, b);
    case Op::equal: return a == b;
    case Op::not_equal: return a != b;
    case Op::less: return a < b;
    case Op::less_equal: return a <= b;
    case Op::greater: return a > b;
    case Op::greater_equal: return a >= b;
    case Op::where: return a != 0 ? b : c;
    case Op::unit_phase: return a == 0 || std::isnan(a) ? a : std::copysign(1.0L, a);
    case Op::conjugate: break;
  }
  return a;
}

Value elementwise(Op op, Value a, Value b, Value c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::fma: return a * b + c;
    case Op::abs: return std::abs(a);
    case Op::sqrt: return std::sqrt(a);
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::tanh: return std::tanh(a);
    case Op::equal: return a == b ? 1 : 0;
    case Op::not_equal: return a != b ? 1 : 0;
    case Op::where: return a != 0.0L ? b : c;
    case Op::conjugate: return std::conj(a);
    case Op::unit_phase: return a == 0.0L ? a : a / std::abs(a);
    default: throw Error{ErrorCode::unsupported, std::string{name_of(op)} + " takes no complex values"};
  }
}

long double wrapping_elementwise(Op op, long double a, long double b, long double c, Type result) {
  const auto bits = [](long double value) {
    return value < 0 ? 0 - static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
  };
  const std::uint64_t exact = op == Op::add        ? bits(a) + bits(b)
                              : op == Op::subtract ? bits(a) - bits(b)
                              : op == Op::multiply ? bits(a) * bits(b)
                              : op == Op::fma      ? bits(a) * bits(b) + bits(c)
                                                   : bits(elementwise(op, a, b, c));
  const long double modulus = std::ldexp(1.0L, 8 * static_cast<int>(size_of(result)));
  const long double rest = std::fmod(static_cast<long double>(exact), modulus);
  return rest > highest_of(result) ? rest - modulus : rest;
}

bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }

bool takes_complex(Op op) {
  return op != Op::minimum && op != Op::maximum && op != Op::hypot &&
         (op < Op::less || op > Op::greater_equal);
}

bool keeps_integers(Op op) {
  return op != Op::divide && op != Op::unit_phase && (op < Op::sqrt || op > Op::hypot);
}

double elementwise_roundoffs(Op op, bool is_complex) {
  switch (op) {
    case Op::add:
    case Op::subtract: return 1;
    case Op::multiply:
    case Op::fma: return is_complex ? 3 : 1;
    case Op::divide:
    case Op::sqrt: return is_complex ? 5 : 1;
    case Op::exp:
    case Op::log: return is_complex ? 10 : 2.5;
    case Op::tanh: return is_complex ? 16 : 5;
    case Op::hypot: return 2;
    case Op::abs: return is_complex ? 2 : 0;
    case Op::unit_phase: return is_complex ? 3 : 0;
    default: return 0;
  }
}

}  // namespace troika::reference
