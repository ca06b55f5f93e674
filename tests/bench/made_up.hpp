// Reports with invented devices and times.
#pragma once

#include <cmath>
#include <string>

#include "troika/compare_report.hpp"

namespace troika::compare {

/// Three samples, 2% apart.
inline Times about(double seconds) { return {{seconds, 0.98 * seconds, 1.02 * seconds}}; }

inline Result timed(const std::string& device, double kernel, double with_transfers = 0) {
  return {.device = device,
          .status = Status::ok,
          .error = 1e-7,
          .kernel = about(kernel),
          .with_transfers = with_transfers > 0 ? about(with_transfers) : Times{},
          .first_call = {{0.5}}};
}

inline Comparison product(int side, const std::vector<Result>& results, Type type = Type::f32) {
  const std::string prefix = std::string{name_of(type)} + "-";
  return {.kernel = "matmul",
          .name = prefix + std::to_string(side),
          .series = prefix + "N",
          .size = side,
          .work = matmul_work(type, {side, side}, {side, side}),
          .error_bound = 1e-6,
          .results = results};
}

/// A CPU, and one GPU through two APIs.
inline Report made_up_machine() {
  const auto ceilings = [](double f32, double copy, double read) {
    return std::vector<Measurement>{
        {"rate.f32", f32, "op/s"}, {"bandwidth.copy", copy, "B/s"}, {"bandwidth.read", read, "B/s"}};
  };
  const auto gpu = [&](const std::string& id, Backend backend, const std::string& driver) {
    return ComparedDevice{.info = {.id = id,
                                   .backend = backend,
                                   .kind = DeviceKind::gpu,
                                   .name = "A \"GPU\"",
                                   .driver = driver,
                                   .compute_capability = 90,
                                   .cache_bytes = 50'000'000,
                                   .pci_address = "0000:3b:00.0"},
                          .ceilings = ceilings(50e12, 2e12, 2.5e12)};
  };
  return {.runs = {{.troika_version = "0.1.0", .date = "2026-01-31T12:00:00Z", .system = "Linux"}},
          .devices = {{.info = {.id = "cpu:0", .name = "Some CPU", .driver = "oneTBB"},
                       .ceilings = ceilings(200e9, 20e9, 10e9)},
                      gpu("cuda:0", Backend::cuda, "CUDA 13.0"),
                      gpu("opencl:0", Backend::opencl, "OpenCL 3.0")}};
}

/// A series, a tie, and a result of every status.
inline Report made_up_report() {
  Report report = made_up_machine();
  report.comparisons = {
      product(100, {timed("cpu:0", 2e-5), timed("cuda:0", 1e-5, 8e-5), timed("opencl:0", 2e-5, 9e-5)}),
      product(1000, {timed("cpu:0", 0.02), timed("cuda:0", 5e-5, 1e-3), timed("opencl:0", 5.1e-5, 0.03)}),
      {.kernel = "reduce",
       .name = "sum-f32-1000000",
       .work = reduce_work(ReduceOp::sum, Type::f32, {1'000'000}),
       .rate = Rate::bytes,
       .error_bound = 1e-6,
       .results = {{"cpu:0", Status::wrong, INFINITY, "unwritten"},
                   timed("cuda:0", 1e-6, 4e-4),
                   {"opencl:0", Status::failed, 0, "out of memory"}}},
      product(
          500,
          {timed("cpu:0", 0.01), timed("cuda:0", 2e-6, 2e-4), {"opencl:0", Status::skipped, 0, "no bf16"}},
          Type::bf16)};
  return report;
}

}  // namespace troika::compare
