#include "bindings/python/context.hpp"

#include <cstdlib>
#include <map>

#include "troika/interop/cuda.hpp"

namespace troika::python {
namespace {

/// Never destroyed, since arrays may outlive the module.
template <typename T>
std::map<std::string, T, std::less<>>& registry() {
  static auto* const entries = new std::map<std::string, T, std::less<>>;
  return *entries;
}

void finish_all() {
  for (auto& [id, context] : registry<Context>()) {
    try {
      context.finish();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): nobody is left to want that result.
    }
  }
}

void bind_info(nb::module_& module) {
  nb::class_<DeviceInfo>(module, "DeviceInfo", "A device's identity and limits.")
      .def_ro("id", &DeviceInfo::id, "What `device` takes, such as 'cuda:0'.")
      .def_prop_ro("backend", [](const DeviceInfo& info) { return name_of(info.backend); })
      .def_prop_ro(
          "kind", [](const DeviceInfo& info) { return name_of(info.kind); }, "'cpu' or 'gpu'.")
      .def_ro("name", &DeviceInfo::name)
      .def_ro("vendor", &DeviceInfo::vendor)
      .def_ro("driver", &DeviceInfo::driver)
      .def_ro("units", &DeviceInfo::units, "Multiprocessors, compute units or CPU threads.")
      .def_ro("memory_bytes", &DeviceInfo::memory_bytes)
      .def_ro("max_block_threads", &DeviceInfo::max_block_threads)
      .def_ro("max_shared_bytes", &DeviceInfo::max_shared_bytes)
      .def_ro("has_f64", &DeviceInfo::has_f64)
      .def_ro("has_textures", &DeviceInfo::has_textures)
      .def("__repr__", [](const DeviceInfo& info) { return fmt::format("<{}: {}>", info.id, info.name); });
  module.def(
      "devices", [] { return without_gil([] { return list_devices().devices; }); },
      "Every device of this machine.");
}

}  // namespace

Context::Context(const Device& device)
    : queue_{device.backend() == Backend::cuda ? borrow_default_cuda_stream(device) : Queue{device}} {}

void Context::release_later(std::shared_ptr<void> memory) {
  held_.emplace_back(queue_.record(), std::move(memory));
}

void Context::release_what_is_done() {
  while (!held_.empty() && held_.front().first.done()) {
    // Releasing it may run Python, and so come back here.
    const std::shared_ptr<void> memory = std::move(held_.front().second);
    held_.pop_front();
  }
}

void Context::finish() {
  without_gil([&] { queue_.finish(); });
  release_what_is_done();
}

Context& context_for(std::string_view spec) {
  auto& by_spec = registry<Context*>();
  if (const auto known = by_spec.find(spec); known != by_spec.end()) return *known->second;
  if (spec.find(',') != std::string_view::npos)
    refuse(
        "device is '{}', but only matmul, reductions, FFTs and convolutions of host arrays are shared among "
        "devices",
        spec);
  const Device device = without_gil([&] { return open_device(spec); });
  Context& context = registry<Context>().try_emplace(device.info().id, device).first->second;
  by_spec.emplace(spec, &context);
  return context;
}

Context& host_context() { return context_for("cpu"); }

const DeviceGroup& group_for(std::string_view specs) {
  auto& groups = registry<DeviceGroup>();
  if (const auto known = groups.find(specs); known != groups.end()) return known->second;
  return groups.emplace(specs, without_gil([&] { return open_group(specs); })).first->second;
}

std::string_view spec_of(nb::handle device) {
  if (device.is_none()) {
    const char* const chosen = std::getenv("TROIKA_BACKEND");
    return chosen != nullptr && *chosen != '\0' ? chosen : "auto";
  }
  if (nb::isinstance<DeviceHandle>(device))
    return nb::cast<const DeviceHandle&>(device).context->device().info().id;
  if (std::string_view spec; nb::try_cast(device, spec)) return spec;
  throw nb::type_error("device must be a troika.Device, or a string such as 'cuda:0'");
}

void bind_devices(nb::module_& module) {
  bind_info(module);
  nb::class_<DeviceHandle>(module, "Device", "An open device. Its work runs in the order of the calls.")
      .def(
          "__init__",
          [](DeviceHandle* self, const On& spec) { new (self) DeviceHandle{&context_for(spec_of(spec))}; },
          "spec"_a = nb::none())
      .def_prop_ro("info", [](const DeviceHandle& self) { return self.context->device().info(); })
      .def(
          "finish", [](const DeviceHandle& self) { self.context->finish(); },
          "Waits for the work so far, and raises any failure in it.")
      .def_prop_ro(
          "used_bytes",
          [](const DeviceHandle& self) { return self.context->device().memory_stats().used_bytes; },
          "Of the memory that Troika's arrays and plans hold.")
      .def(
          "set_memory_limit",
          [](const DeviceHandle& self, std::optional<std::size_t> bytes) {
            MemoryLimits limits = self.context->device().memory_limits();
            limits.total_bytes = bytes.value_or(SIZE_MAX);
            without_gil([&] { self.context->device().set_memory_limits(limits); });
          },
          "bytes"_a.none(), "Caps the memory that Troika holds on the device. None lifts the cap.")
      .def(
          "set_thread_limit",
          [](const DeviceHandle& self, int threads) { self.context->device().set_thread_limit(threads); },
          "threads"_a, "Caps the threads of the CPU backend. 0 lifts the cap.")
      .def(
          "trim", [](const DeviceHandle& self) { without_gil([&] { self.context->device().trim(); }); },
          "Gives idle memory back to the driver.")
      .def(
          "__eq__",
          [](const DeviceHandle& self, const DeviceHandle& other) { return self.context == other.context; },
          nb::is_operator())
      .def("__hash__",
           [](const DeviceHandle& self) { return reinterpret_cast<std::uintptr_t>(self.context); })
      .def("__repr__", [](const DeviceHandle& self) {
        return fmt::format("Device('{}')", self.context->device().info().id);
      });
  nb::module_::import_("atexit").attr("register")(nb::cpp_function(finish_all));
}

}  // namespace troika::python
