// What stands behind the smaller handles. Each lists its Context first, so that the Context dies last.
#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/storage.hpp"
#include "core/stored_command.hpp"
#include "core/timeline.hpp"

namespace troika::detail {

struct EventState {
  std::shared_ptr<Context> context;
  std::shared_ptr<Timeline> timeline{};  ///< Null, like `event`, if it was made while recording a Graph.
  Ticket ticket = 0;
  std::shared_ptr<backend::Event> event{};

  /// Refuses an event from a recording.
  [[nodiscard]] const backend::Event& real() const;
  /// Event::done, but it leaves the event's failure alone.
  [[nodiscard]] bool poll() const;
};

struct ProgramState {
  std::shared_ptr<Context> context;
  std::unique_ptr<backend::Program> program;
  std::string name;
  bool from_cache = false;
};

struct KernelState {
  std::shared_ptr<ProgramState> program;
  std::unique_ptr<backend::Kernel> kernel;
};

struct TextureState {
  std::shared_ptr<Storage> storage;  ///< Owns `texture`, and knows which work uses it.
  const backend::Texture* texture = nullptr;
  Shape shape{};
};

struct GraphState {
  std::shared_ptr<Context> context;
  std::set<std::shared_ptr<Storage>> buffers{};
  std::set<std::shared_ptr<const void>> needed{};
  std::vector<StoredCommand> commands{};
  std::unique_ptr<backend::Graph> native{};
};

}  // namespace troika::detail
