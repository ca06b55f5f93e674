#include <array>

#include "bindings/python/types.hpp"

namespace troika::python {
namespace {

constexpr std::array code_names{"invalid_argument", "unsupported",    "unavailable",
                                "out_of_memory",    "compile_failed", "kernel_failed",
                                "device_lost",      "driver_failed",  "no_convergence"};

void translate(const std::exception_ptr& failure, void* /*payload*/) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    const auto* unsolved = dynamic_cast<const SolveError*>(&error);
    const char* const name = unsolved != nullptr                           ? "SolveError"
                             : error.code() == ErrorCode::invalid_argument ? "InvalidArgumentError"
                             : error.code() == ErrorCode::out_of_memory    ? "OutOfMemoryError"
                                                                           : "Error";
    const nb::object type = nb::module_::import_("troika._errors").attr(name);
    // A compiler's log need not be UTF-8.
    const nb::object raised = type(nb::bytes{error.what()}.attr("decode")("utf-8", "replace"));
    raised.attr("code") = code_names.at(static_cast<std::size_t>(error.code()) - 1);
    if (unsolved != nullptr) raised.attr("report") = nb::cast(unsolved->report(), nb::rv_policy::copy);
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

}  // namespace
}  // namespace troika::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace troika::python;
  // A consumer of DLPack may rightly hold an Array to the end.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("__version__") = troika::version();
  bind_devices(module);
  bind_arrays(module);
  bind_operations(module);
  bind_elements(module);
  bind_primitives(module);
  bind_sparse(module);
  bind_programs(module);
}
