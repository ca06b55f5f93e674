#include "troika/program.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/program_cache.hpp"
#include "core/states.hpp"

namespace troika {

using detail::Access;
using detail::ProgramState;

namespace {

/// Whether the compiler may read other files, whose changes a key could not see.
bool includes_files(std::string_view text, const std::vector<std::string>& options) {
  for (std::size_t at = text.find('#'); at != std::string_view::npos; at = text.find('#', at + 1)) {
    const std::size_t word = std::min(text.find_first_not_of(" \t", at + 1), text.size());
    if (text.substr(word).starts_with("include")) return true;
  }
  return std::ranges::any_of(
      options, [](const std::string& option) { return option.find("-include") != std::string::npos; });
}

/// All that the compiled code depends on. Empty for a program that is not to be cached.
std::string cache_key(backend::Device& device, const ProgramSource& source) {
  const DeviceInfo& info = device.info();
  const bool is_cuda = info.backend == Backend::cuda;
  const std::string& text = is_cuda ? source.cuda : source.opencl;
  const std::vector<std::string>& options = is_cuda ? source.cuda_options : source.opencl_options;
  const std::string compiler = device.compiler(source);
  if (compiler.empty() || includes_files(text, options)) return {};

  std::string key;
  const auto add = [&](std::string_view label, std::string_view value) {
    key += fmt::format("{} {} {}\n", label, value.size(), value);
  };
  add("device", info.name);
  add("driver", info.driver);
  add("compiler", compiler);
  for (const std::string& option : options) add("option", option);
  for (const auto& [name, value] : source.defines) add("define", fmt::format("{}={}", name, value));
  add("source", text);
  return key;
}

void check_defines(const ProgramSource& source) {
  for (const auto& [name, value] : source.defines) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    if (name.empty() || name.find_first_not_of(letters) != std::string::npos) {
      refuse("Program: '{}' is not a macro's name", name);
    }
    if (value.find('\n') != std::string::npos) refuse("Program: the value of macro {} spans lines", name);
  }
}

std::shared_ptr<ProgramState> build(const Device& device, const ProgramSource& source) {
  check_defines(source);
  backend::Device& backend = Access::state(device).backend();
  auto state = detail::make_state<ProgramState>(Access::shared(device), nullptr,
                                                source.name.empty() ? "the program" : source.name);
  const std::string key = cache_key(backend, source);
  if (const auto saved = key.empty() ? std::nullopt : detail::program_cache::load(key)) {
    // A driver may refuse what it once wrote, or a compiler may have changed. That is a miss like any other.
    state->from_cache = attempt([&] { state->program = backend.load(*saved, source); });
    if (state->from_cache) return state;
  }
  try {
    state->program = backend.build(source);
  } catch (const Error& error) {
    fail(error.code(), "cannot build {} for {}: {}", state->name, device.info().id, error.what());
  }
  if (!key.empty() && detail::program_cache::is_writable()) {
    attempt([&] { detail::program_cache::store(key, state->program->save()); });
  }
  return state;
}

}  // namespace

Program::Program(const Device& device, const ProgramSource& source)
    : state_{Access::state(device).guard([&] { return build(device, source); })} {}

Device Program::device() const { return state_->context->device(); }

Kernel Program::kernel(std::string_view name) const {
  auto kernel = state_->context->guard([&] { return state_->program->kernel(std::string{name}); });
  if (!kernel) {
    const DeviceInfo& info = state_->context->info();
    refuse("{} has no kernel '{}' on {}{}", state_->name, name, info.id,
           info.backend == Backend::cuda ? "; is it declared extern \"C\"?" : "");
  }
  kernel->info.name = name;
  return Access::make<Kernel>(detail::make_state<detail::KernelState>(state_.shared(), std::move(kernel)));
}

Buffer Program::variable(std::string_view name) const {
  auto variable = state_->context->guard([&] { return state_->program->variable(std::string{name}); });
  if (!variable) {
    const DeviceInfo& info = state_->context->info();
    refuse("{} has no variable '{}' on {}{}", state_->name, name, info.id,
           info.backend == Backend::cuda ? "" : "; only CUDA has them, so pass a Buffer as an argument");
  }
  variable->memory.owner = state_.shared();
  return Access::make<Buffer>(detail::make_state<detail::Storage>(
      state_->context, std::move(variable->memory), variable->bytes, detail::Storage::AtEnd::wait));
}

std::vector<std::byte> Program::binary() const {
  return state_->context->guard([&] { return state_->program->binary(); });
}

bool Program::from_cache() const noexcept { return state_->from_cache; }

Device Kernel::device() const { return state_->program->context->device(); }

const KernelInfo& Kernel::info() const noexcept { return state_->kernel->info; }

}  // namespace troika
