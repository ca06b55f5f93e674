// Users' own kernels.
#include <nanobind/stl/map.h>

#include "bindings/python/call.hpp"
#include "troika/troika.h"

namespace troika::python {
namespace {

TROIKA_PYTHON_NAME(CpuFunctions,
                   "Mapping[str, Callable[..., object] | int]");  // NOLINT(readability-identifier-naming)

struct PythonProgram {
  Context* context;
  std::optional<Program> compiled;  ///< None on the CPU backend.
  nb::dict functions;
};

struct PythonKernel {
  Context* context;
  std::string name;
  std::optional<Kernel> compiled;
  nb::object function;
};

struct PythonTexture {
  Texture texture;
};

/// A launch's arguments, and what they point at.
class Arguments {
 public:
  explicit Arguments(const nb::args& given) {
    values_.reserve(given.size());
    for (const nb::handle item : given) {
      if (nb::isinstance<DeviceArray>(item)) {
        add_array(nb::cast<const DeviceArray&>(item));
      } else if (nb::isinstance<PythonTexture>(item)) {
        add(nb::cast<const PythonTexture&>(item).texture, {Parameter::Kind::texture, sizeof(Sampler)});
      } else if (nb::isinstance(item, numpy().attr("generic"))) {
        const nb::bytes& bytes = values_.emplace_back(nb::object{item.attr("tobytes")()});
        add(Argument::from_bytes({static_cast<const std::byte*>(bytes.data()), bytes.size()}),
            {Parameter::Kind::value, bytes.size()});
      } else {
        throw nb::type_error(
            fmt::format(
                "argument {} of the launch is a {}, but must be a troika.Array, a Texture, or a NumPy "
                "scalar such as numpy.int32(n), whose size is known",
                list.size() + 1, nb::inst_name(item).c_str())
                .c_str());
      }
    }
  }

  std::vector<Argument> list;
  std::vector<Parameter> parameters;
  bool is_exposed = false;

 private:
  void add(const Argument& argument, Parameter parameter) {
    list.push_back(argument);
    parameters.push_back(parameter);
  }

  void add_array(const DeviceArray& given) {
    if (given.array.offset() != 0 || !given.array.is_contiguous())
      refuse("argument {} of the launch is a view, but a kernel gets only a buffer's start; pass its copy()",
             list.size() + 1);
    is_exposed |= given.memory->is_exposed();
    add(given.array.buffer(), {Parameter::Kind::buffer, sizeof(void*)});
  }

  std::vector<nb::bytes> values_;
};

Dim3 dim3_from(nb::handle extents) {
  std::vector<std::int64_t> sizes = integers_from(extents);
  if (sizes.empty() || sizes.size() > 3)
    refuse("a grid or a block has one to three extents, not {}", sizes.size());
  sizes.resize(3, 1);
  return {sizes[0], sizes[1], sizes[2]};
}

/// A function of the C API's kind, which runs on all threads.
Kernel native_kernel(const PythonKernel& self, const std::vector<Parameter>& parameters) {
  const auto function = reinterpret_cast<troika_cpu_function>(nb::cast<std::uintptr_t>(self.function));
  const auto call = [function, parameters](const Block& block, const void* const* values) {
    std::vector<void*> addresses;
    for (const Parameter& parameter : parameters) {
      void* const value = const_cast<void*>(*values++);
      addresses.push_back(parameter.kind == Parameter::Kind::buffer ? *static_cast<void**>(value) : value);
    }
    const auto to_c = [](const Dim3& size) { return troika_dim3{size.x, size.y, size.z}; };
    const troika_block place{sizeof place,     to_c(block.index),   to_c(block.grid),
                             to_c(block.size), block.shared.data(), block.shared.size()};
    if (const int status = function(&place, addresses.data(), nullptr))
      throw std::runtime_error{fmt::format("it returned {}", status)};
  };
  return Program{self.context->device(), {.cpu = {{self.name, parameters, call}}}}.kernel(self.name);
}

/// A Python function runs here and now, one block after the other, on NumPy's views of the arrays.
void interpret(const PythonKernel& self, const Launch& launch, const nb::args& given) {
  nb::list arguments;
  for (const nb::handle item : given) {
    if (nb::isinstance<PythonTexture>(item))
      refuse("a kernel in Python cannot sample a Texture; give a compiled function");
    arguments.append(nb::isinstance<DeviceArray>(item) ? numpy().attr("from_dlpack")(item)
                                                       : nb::borrow(item));
  }
  Block block{.grid = launch.grid, .size = launch.block};
  for (block.index.z = 0; block.index.z < launch.grid.z; ++block.index.z) {
    for (block.index.y = 0; block.index.y < launch.grid.y; ++block.index.y) {
      for (block.index.x = 0; block.index.x < launch.grid.x; ++block.index.x)
        self.function(nb::cast(block, nb::rv_policy::copy), *arguments);
    }
  }
}

void launch_kernel(const PythonKernel& self, const ShapeLike& grid, const ShapeLike& block,
                   const nb::args& given, std::size_t shared_bytes) {
  const Launch launch{dim3_from(grid), dim3_from(block), shared_bytes};
  const Arguments arguments{given};
  if (!self.compiled && !nb::isinstance<nb::int_>(self.function)) return interpret(self, launch, given);
  const Kernel kernel = self.compiled ? *self.compiled : native_kernel(self, arguments.parameters);
  without_gil([&] { self.context->queue().launch_with(kernel, launch, arguments.list); });
  if (arguments.is_exposed) self.context->finish();
}

void make_program(PythonProgram* self, const std::string& cuda, const std::string& opencl,
                  const CpuFunctions& cpu, const std::optional<std::map<std::string, std::string>>& defines,
                  const On& device) {
  Context& context = context_for(spec_of(device));
  nb::dict functions;
  if (!cpu.is_none()) functions.update(cpu);
  std::optional<Program> compiled;
  if (!context.is_host()) {
    const ProgramSource source{
        .cuda = cuda, .opencl = opencl, .defines = defines.value_or(std::map<std::string, std::string>{})};
    compiled = without_gil([&] { return Program{context.device(), source}; });
  }
  new (self) PythonProgram{&context, compiled, functions};
}

PythonKernel kernel_of(const PythonProgram& self, const std::string& name) {
  if (self.compiled) return {self.context, name, self.compiled->kernel(name), nb::none()};
  if (!self.functions.contains(name.c_str())) refuse("the program's `cpu` has no kernel named '{}'", name);
  return {self.context, name, std::nullopt, self.functions[name.c_str()]};
}

void make_texture(PythonTexture* self, const Like& texels, std::string_view sampling,
                  std::string_view addressing, bool normalized_coordinates, bool layered, bool has_channels,
                  const On& device) {
  const TextureOptions options{choice<Sampling>("sampling", sampling, {"nearest", "linear"}),
                               choice<Addressing>("addressing", addressing, {"clamp", "wrap"}),
                               normalized_coordinates, layered, has_channels};
  Call call{device, {texels}};
  const Array source = call.input(0);
  const Texture texture{call.context().device(), source.type(), source.shape(), options};
  call.run([&](const Queue& queue) { copy(queue, source, texture); });
  new (self) PythonTexture{texture};
}

}  // namespace

void bind_programs(nb::module_& module) {
  nb::class_<Dim3>(module, "Dim3", "Three extents or indices.")
      .def_ro("x", &Dim3::x)
      .def_ro("y", &Dim3::y)
      .def_ro("z", &Dim3::z);
  nb::class_<Block>(module, "Block", "Where one call of a kernel in Python stands in its launch.")
      .def_ro("index", &Block::index)
      .def_ro("grid", &Block::grid)
      .def_ro("size", &Block::size);
  nb::class_<PythonTexture>(module, "Texture",
                            "A copy of uint8, uint16, float16 or float32 values that kernels sample.")
      .def("__init__", make_texture, "texels"_a, nb::kw_only(), "sampling"_a = "nearest",
           "addressing"_a = "clamp", "normalized_coordinates"_a = false, "layered"_a = false,
           "has_channels"_a = false, "device"_a = nb::none());
  nb::class_<PythonKernel>(module, "Kernel", "One function of a Program.")
      .def(
          "launch", launch_kernel, "grid"_a, "block"_a, "arguments"_a, "shared_bytes"_a = 0,
          "Queues it on `grid` blocks of `block` threads. Arguments are Arrays, Textures and NumPy scalars.");
  nb::class_<PythonProgram>(
      module, "Program",
      "Your own kernels, of which the device's version is compiled.\n\n"
      "`cuda` and `opencl` are source text. `cpu` maps each name to a Python function of a Block and the\n"
      "arguments, or to the address of a compiled troika_cpu_function.")
      .def("__init__", make_program, nb::kw_only(), "cuda"_a = "", "opencl"_a = "", "cpu"_a = nb::none(),
           "defines"_a = nb::none(), "device"_a = nb::none())
      .def("kernel", kernel_of, "name"_a, "The kernel of this name.");
}

}  // namespace troika::python
