#include "backends/opencl/signature.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <locale>
#include <sstream>

namespace troika::backend::opencl {
namespace {

/// The size of a built-in scalar or vector type, such as "uint" or "float4"; 0 for any other.
std::size_t size_of_type(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::size_t>, 7> scalars{
      {{"char", 1}, {"short", 2}, {"half", 2}, {"int", 4}, {"float", 4}, {"long", 8}, {"double", 8}}};
  if (name.starts_with("unsigned ")) name.remove_prefix(9);
  if (name.starts_with('u')) name.remove_prefix(1);
  for (const auto& [scalar, bytes] : scalars) {
    if (name == scalar) return bytes;
    if (!name.starts_with(scalar)) continue;
    std::size_t lanes = 0;
    const char* end = name.data() + name.size();
    if (std::from_chars(name.data() + scalar.size(), end, lanes).ptr == end && lanes <= 16) {
      return bytes * (lanes == 3 ? 4 : lanes);
    }
  }
  return 0;
}

/// An image is a texture of no size, until its sampler follows.
void add_sampler(Signature& signature) {
  std::vector<Parameter>& parameters = signature.parameters;
  if (parameters.empty() || !is_unpaired(parameters.back()))
    parameters.push_back({Parameter::Kind::texture, 0});
  else
    parameters.back().bytes = sizeof(void*);
}

Signature read_signature(cl_kernel kernel) {
  Signature signature;
  const auto count = query<cl_uint>(driver().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  for (cl_uint index = 0; index < count; ++index) {
    const auto space = query<cl_kernel_arg_address_qualifier>(driver().clGetKernelArgInfo, kernel, index,
                                                              CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    signature.ends_in_local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    const std::string type = query_text(driver().clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    const auto access = query<cl_kernel_arg_access_qualifier>(driver().clGetKernelArgInfo, kernel, index,
                                                              CL_KERNEL_ARG_ACCESS_QUALIFIER);
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
      ++signature.local_parameters;
    } else if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY) {
      signature.parameters.push_back({Parameter::Kind::texture, 0});
    } else if (type == "sampler_t") {
      add_sampler(signature);
    } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
      signature.parameters.push_back({Parameter::Kind::value, size_of_type(type)});
    } else {
      signature.parameters.push_back({Parameter::Kind::buffer, sizeof(cl_mem)});
    }
  }
  return signature;
}

/// The number that follows the first `marker` in `text`, or else 0.
std::size_t number_after(std::string_view text, std::string_view marker) {
  std::size_t number = 0;
  if (const std::size_t at = text.find(marker); at != std::string_view::npos) {
    std::from_chars(text.data() + at + marker.size(), text.data() + text.size(), number);
  }
  return number;
}

/// Takes ".u64 .ptr .global .align 4 name", ".f32 name", ".align 8 .b8 name[24]" and the like.
void add_ptx_parameter(Signature& signature, std::string_view declaration) {
  const auto has = [&](std::string_view word) { return declaration.find(word) != std::string_view::npos; };
  signature.ends_in_local = has(".shared");
  if (signature.ends_in_local) {
    ++signature.local_parameters;
  } else if (has(".texref")) {
    signature.parameters.push_back({Parameter::Kind::texture, 0});
  } else if (has(".samplerref")) {
    add_sampler(signature);
  } else if (has(".ptr") || has(".surfref")) {
    signature.parameters.push_back({Parameter::Kind::buffer, sizeof(cl_mem)});
  } else {
    std::size_t bits = 0;
    for (const std::string_view type : {".b", ".u", ".s", ".f"})
      bits = std::max(bits, number_after(declaration, type));
    signature.parameters.push_back(
        {Parameter::Kind::value, bits / 8 * (has("[") ? number_after(declaration, "[") : 1)});
  }
}

}  // namespace

Signatures signatures_in_ptx(std::string_view ptx) {
  constexpr std::string_view entry = ".entry ";
  constexpr std::string_view parameter = ".param ";
  Signatures signatures;
  for (std::size_t at = ptx.find(entry); at != std::string_view::npos; at = ptx.find(entry, at)) {
    at += entry.size();
    std::string_view header = ptx.substr(at, ptx.find_first_of("){", at) - at);
    Signature& signature = signatures[std::string{header.substr(0, header.find_first_of("( \n"))}];
    while (header.find(parameter) != std::string_view::npos) {
      header.remove_prefix(header.find(parameter) + parameter.size());
      add_ptx_parameter(signature, header.substr(0, header.find(',')));
    }
  }
  return signatures;
}

Signatures read_signatures(cl_program program) {
  Signatures signatures;
  std::istringstream names{query_text(driver().clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES)};
  for (std::string name; std::getline(names, name, ';');) {
    signatures[name] =
        read_signature(create("loading a kernel", driver().clCreateKernel, program, name.c_str()).get());
  }
  return signatures;
}

std::string to_text(const Signatures& signatures) {
  std::string text;
  for (const auto& [name, signature] : signatures) {
    text += fmt::format("{} {} {:d} {}", name, signature.local_parameters, signature.ends_in_local,
                        signature.parameters.size());
    for (const Parameter& parameter : signature.parameters) {
      text += fmt::format(" {} {}", static_cast<int>(parameter.kind), parameter.bytes);
    }
    text += '\n';
  }
  return text;
}

Signatures parse_signatures(const std::string& text) {
  Signatures signatures;
  std::istringstream input{text};
  input.imbue(std::locale::classic());
  for (std::string name; input >> name;) {
    Signature& signature = signatures[name];
    std::size_t count = 0;
    input >> signature.local_parameters >> signature.ends_in_local >> count;
    int kind = 0;
    for (std::size_t bytes = 0; count > 0 && input >> kind >> bytes; --count) {
      signature.parameters.push_back({static_cast<Parameter::Kind>(kind), bytes});
    }
  }
  return signatures;
}

}  // namespace troika::backend::opencl
