#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "kernels/common/checks.hpp"
#include "troika/solve.hpp"

namespace troika {
namespace {

using Names = std::span<const std::string_view>;

constexpr auto methods = std::to_array<std::string_view>({"cg", "bicgstab"});
constexpr auto preconditionings = std::to_array<std::string_view>({"none", "jacobi", "ic0", "ilu0"});
constexpr auto stops =
    std::to_array<std::string_view>({"converged", "iteration_limit", "breakdown", "stagnated", "not_finite"});

template <typename Enum>
std::string_view name_in(Names names, Enum value, std::string_view what) {
  const auto index = static_cast<std::size_t>(value);
  if (index >= names.size())
    kernels::Checks{"solve"}.refuse(fmt::format("{} is no {}", static_cast<int>(value), what));
  return names[index];
}

template <typename Enum>
Enum parse_in(Names names, std::string_view name, std::string_view what) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    kernels::Checks{"solve"}.refuse(
        fmt::format("there is no {} '{}'; choose from {}", what, name, fmt::join(names, ", ")));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::string_view name_of(SolveMethod method) { return name_in(methods, method, "SolveMethod"); }
std::string_view name_of(Preconditioning preconditioning) {
  return name_in(preconditionings, preconditioning, "Preconditioning");
}
std::string_view name_of(SolveStop stop) { return name_in(stops, stop, "SolveStop"); }
SolveMethod parse_solve_method(std::string_view name) {
  return parse_in<SolveMethod>(methods, name, "method");
}
Preconditioning parse_preconditioning(std::string_view name) {
  return parse_in<Preconditioning>(preconditionings, name, "preconditioner");
}

}  // namespace troika
