#include "troika/program.hpp"

#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"

using namespace troika;
using namespace troika::c;

// NOLINTBEGIN(readability-identifier-naming)
struct troika_program {
  Program value;
};
struct troika_kernel {
  Kernel value;
};
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr troika_launch default_launch{0, {1, 1, 1}, {1, 1, 1}, 0, {1, 1, 1}};

/// A launch takes no more either.
constexpr std::size_t max_parameters = 128;

Dim3 from_c(const troika_dim3& size) { return {size.x, size.y, size.z}; }

Launch read_launch(const troika_launch* launch) {
  const troika_launch given = read_struct(launch, default_launch, "launch");
  return {from_c(given.grid), from_c(given.block), given.shared_bytes, from_c(given.cluster)};
}

[[noreturn]] void refuse_kind(troika_argument_kind kind, const char* list, std::size_t index) {
  refuse("`{}[{}].kind` is {}, which is no TROIKA_ARGUMENT_ constant", list, index, kind);
}

Parameter from_c(const troika_parameter& parameter, std::size_t index) {
  switch (parameter.kind) {
    case TROIKA_ARGUMENT_BUFFER:
    case TROIKA_ARGUMENT_PINNED_BUFFER: return {Parameter::Kind::buffer, sizeof(void*)};
    case TROIKA_ARGUMENT_VALUE:
      if (parameter.bytes == 0) refuse("`parameters[{}]` is a value of 0 bytes; give its sizeof", index);
      return {Parameter::Kind::value, parameter.bytes};
    case TROIKA_ARGUMENT_TEXTURE: return {Parameter::Kind::texture, sizeof(Sampler)};
    case TROIKA_ARGUMENT_TENSOR_MAP:
      refuse("`parameters[{}]` is a tensor map, which no CPU kernel can take", index);
    default: refuse_kind(parameter.kind, "parameters", index);
  }
}

Argument from_c(const troika_argument& argument, std::size_t index) {
  if (argument.pointer == nullptr) refuse("`arguments[{}].pointer` is null", index);
  switch (argument.kind) {
    case TROIKA_ARGUMENT_BUFFER: return static_cast<const troika_buffer*>(argument.pointer)->value;
    case TROIKA_ARGUMENT_PINNED_BUFFER:
      return static_cast<const troika_pinned_buffer*>(argument.pointer)->value;
    case TROIKA_ARGUMENT_TENSOR_MAP: return static_cast<const troika_tensor_map*>(argument.pointer)->value;
    case TROIKA_ARGUMENT_TEXTURE: return static_cast<const troika_texture*>(argument.pointer)->value;
    case TROIKA_ARGUMENT_VALUE:
      return Argument::from_bytes(bytes_at(argument.pointer, argument.bytes, "pointer"));
    default: refuse_kind(argument.kind, "arguments", index);
  }
}

template <typename T>
auto list_from_c(const T* first, std::size_t count, const char* name) {
  if (count > max_parameters) refuse("{} {} are more than {}; pass a struct", count, name, max_parameters);
  std::vector<decltype(from_c(*first, 0))> list;
  list.reserve(count);
  for (const T& item : items(first, count, name)) list.push_back(from_c(item, list.size()));
  return list;
}

CpuKernel from_c(const troika_cpu_kernel& kernel) {
  const std::vector<Parameter> parameters =
      list_from_c(kernel.parameters, kernel.parameter_count, "parameters");
  const auto call = [parameters, function = need(kernel.function, "cpu_kernels[].function"),
                     user_data = kernel.user_data](const Block& block, const void* const* values) {
    std::array<void*, max_parameters> arguments;
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const bool is_buffer = parameters[index].kind == Parameter::Kind::buffer;
      arguments[index] =
          is_buffer ? *static_cast<void* const*>(values[index]) : const_cast<void*>(values[index]);
    }
    const troika_block place{sizeof place,     to_c(block.index),   to_c(block.grid),
                             to_c(block.size), block.shared.data(), block.shared.size()};
    if (const int result = function(&place, arguments.data(), user_data); result != 0) {
      fail(ErrorCode::kernel_failed, "its function returned {}", result);
    }
  };
  return {need(kernel.name, "cpu_kernels[].name"), parameters, call};
}

std::vector<std::string> strings(const char* const* first, std::size_t count, const char* name) {
  std::vector<std::string> list;
  for (const char* text : items(first, count, name)) {
    if (text == nullptr) refuse("`{}[{}]` is null", name, list.size());
    list.emplace_back(text);
  }
  return list;
}

ProgramSource from_c(const troika_program_source& given) {
  const auto text = [](const char* part) { return part == nullptr ? "" : part; };
  ProgramSource source{
      .cuda = text(given.cuda),
      .opencl = text(given.opencl),
      .cuda_binary = bytes_at(given.cuda_binary, given.cuda_binary_bytes, "cuda_binary"),
      .cuda_options = strings(given.cuda_options, given.cuda_option_count, "cuda_options"),
      .opencl_options = strings(given.opencl_options, given.opencl_option_count, "opencl_options"),
      .name = text(given.name)};
  for (const troika_cpu_kernel& kernel : items(given.cpu_kernels, given.cpu_kernel_count, "cpu_kernels")) {
    source.cpu.push_back(from_c(kernel));
  }
  for (const std::string& define : strings(given.defines, given.define_count, "defines")) {
    const std::size_t equals = define.find('=');
    source.defines[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
  }
  return source;
}

}  // namespace

troika_status troika_program_source_init(troika_program_source* source, size_t struct_size) {
  return guard([&] { write_struct(source, struct_size, {}, "source"); });
}

troika_status troika_program_create(const troika_device* device, const troika_program_source* source,
                                    troika_program** program) {
  return create(program, [&] {
    return Program{get(device, "device"), from_c(read_struct(need(source, "source"), {}, "source"))};
  });
}

troika_status troika_program_get_info(const troika_program* program, troika_program_info* info) {
  return guard([&] { write_struct(info, {0, get(program, "program").from_cache()}, "info"); });
}

troika_status troika_program_get_kernel(const troika_program* program, const char* name,
                                        troika_kernel** kernel) {
  return create(kernel, [&] { return get(program, "program").kernel(need(name, "name")); });
}

troika_status troika_program_get_variable(const troika_program* program, const char* name,
                                          troika_buffer** buffer) {
  return create(buffer, [&] { return get(program, "program").variable(need(name, "name")); });
}

troika_status troika_program_get_binary(const troika_program* program, void* binary, size_t capacity,
                                        size_t* bytes) {
  return guard([&] {
    const std::vector<std::byte> code = get(program, "program").binary();
    *need(bytes, "bytes") = code.size();
    if (binary == nullptr) return;
    if (capacity < code.size()) refuse("`capacity` is {}, but the code has {} bytes", capacity, code.size());
    std::ranges::copy(code, static_cast<std::byte*>(binary));
  });
}

void troika_program_release(troika_program* program) { delete program; }

troika_status troika_kernel_get_info(const troika_kernel* kernel, troika_kernel_info* info) {
  return guard([&] {
    const KernelInfo& facts = get(kernel, "kernel").info();
    write_struct(
        info,
        {0, facts.name.c_str(), facts.max_block_threads, facts.registers.value_or(-1),
         facts.static_shared_bytes, facts.spill_bytes ? static_cast<int64_t>(*facts.spill_bytes) : -1},
        "info");
  });
}

void troika_kernel_release(troika_kernel* kernel) { delete kernel; }

troika_status troika_launch_init(troika_launch* launch, size_t struct_size) {
  return guard([&] { write_struct(launch, struct_size, default_launch, "launch"); });
}

troika_status troika_kernel_occupancy(const troika_kernel* kernel, const troika_launch* launch,
                                      troika_occupancy* result) {
  return guard([&] { describe(occupancy(get(kernel, "kernel"), read_launch(launch)), result); });
}

troika_status troika_queue_launch(const troika_queue* queue, const troika_kernel* kernel,
                                  const troika_launch* launch, size_t argument_count,
                                  const troika_argument* arguments) {
  return guard([&] {
    get(queue, "queue")
        .launch_with(get(kernel, "kernel"), read_launch(launch),
                     list_from_c(arguments, argument_count, "arguments"));
  });
}
