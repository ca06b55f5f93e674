#pragma once

#include <memory>
#include <mutex>

#include "core/context.hpp"
#include "core/pool.hpp"
#include "troika/buffer.hpp"

namespace troika::detail {

/// The memory behind a Buffer, a PinnedBuffer or a Texture.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  /// What the last handle does about work that still uses memory from outside the pools.
  enum class AtEnd { leave_running, wait };

  /// Memory from one of the context's pools, for work on `queue` alone or, if that is null, for any.
  Storage(std::shared_ptr<Context> context, Pool& pool, std::size_t bytes, const Timeline* queue);
  Storage(std::shared_ptr<Context> context, backend::Memory memory, std::size_t bytes, AtEnd at_end);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  [[nodiscard]] Context& context() const noexcept { return *context_; }
  [[nodiscard]] const backend::Memory& memory() const noexcept { return allocation_.memory; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  void note_use(const std::shared_ptr<Timeline>& timeline, Ticket ticket);
  void wait_for_uses();

 private:
  std::shared_ptr<Context> context_;
  Pool* pool_ = nullptr;
  AtEnd at_end_ = AtEnd::leave_running;
  std::size_t size_;
  std::mutex mutex_;  ///< Of allocation_.uses.
  Allocation allocation_;
};

/// A Buffer over memory that the host owns.
[[nodiscard]] Buffer borrow_memory(const Device& device, backend::Memory memory, std::size_t bytes);

}  // namespace troika::detail
