#include "troika/buffer.hpp"

#include <cstring>

#include "core/access.hpp"
#include "core/extent.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/storage.hpp"
#include "troika/pinned_buffer.hpp"
#include "troika/queue.hpp"

namespace troika {

using detail::Access;
using detail::Context;
using detail::Storage;

namespace {

std::shared_ptr<Storage> pooled(const Device& device, detail::Pool& pool, std::size_t bytes) {
  return detail::make_state<Storage>(Access::shared(device), pool, bytes, nullptr);
}

std::shared_ptr<Storage> registered(const Device& device, std::span<std::byte> memory) {
  if (memory.empty()) refuse("PinnedBuffer: the memory to register is empty");
  Context& context = Access::state(device);
  return detail::make_state<Storage>(Access::shared(device),
                                     context.guard([&] { return context.backend().register_host(memory); }),
                                     memory.size(), Storage::AtEnd::wait);
}

}  // namespace

Storage::Storage(std::shared_ptr<Context> context, Pool& pool, std::size_t bytes, const Timeline* queue)
    : context_{std::move(context)},
      pool_{&pool},
      size_{bytes},
      allocation_{context_->guard([&] { return pool.acquire(bytes, queue); })} {}

Storage::Storage(std::shared_ptr<Context> context, backend::Memory memory, std::size_t bytes, AtEnd at_end)
    : context_{std::move(context)}, at_end_{at_end}, size_{bytes}, allocation_{std::move(memory), bytes} {}

Storage::~Storage() {
  if (pool_ != nullptr) pool_->release(std::move(allocation_));
  if (at_end_ == AtEnd::wait) attempt([this] { allocation_.uses.wait(); });  // On a lost device too.
}

void Storage::note_use(const std::shared_ptr<Timeline>& timeline, Ticket ticket) {
  const std::lock_guard lock{mutex_};
  allocation_.uses.note(timeline, ticket);
}

void Storage::wait_for_uses() {
  std::unique_lock lock{mutex_};
  const Uses uses = allocation_.uses;
  lock.unlock();
  context_->guard([&] { uses.wait(); });
}

Buffer detail::borrow_memory(const Device& device, backend::Memory memory, std::size_t bytes) {
  Access::state(device).check_alive();
  return Access::make<Buffer>(
      make_state<Storage>(Access::shared(device), std::move(memory), bytes, Storage::AtEnd::leave_running));
}

bool detail::overlap(const Buffer& first, Extent in_first, const Buffer& second, Extent in_second) {
  const backend::Memory& one = Access::state(first).memory();
  const backend::Memory& other = Access::state(second).memory();
  if (in_first.size() == 0 || in_second.size() == 0 || one.parent != other.parent) return false;
  const auto start_of = [](const backend::Memory& memory) {
    return memory.parent != nullptr ? memory.offset : reinterpret_cast<std::uintptr_t>(memory.handle);
  };
  const std::uintptr_t at_first = start_of(one);
  const std::uintptr_t at_second = start_of(other);
  return at_first + in_first.begin < at_second + in_second.end &&
         at_second + in_second.begin < at_first + in_first.end;
}

Buffer::Buffer(const Device& device, std::size_t bytes)
    : state_{pooled(device, Access::state(device).pool(), bytes)} {}

Buffer::Buffer(const Device& device, ConstHostSpan contents) : Buffer{device, contents.bytes().size()} {
  if (size() == 0) return;
  if (std::byte* host = state_->memory().host) {
    std::memcpy(host, contents.bytes().data(), size());
  } else {
    Queue{device}.upload(contents, *this);
  }
}

Device Buffer::device() const { return state_->context().device(); }
std::size_t Buffer::size() const noexcept { return state_->size(); }
std::size_t Buffer::alignment() const noexcept { return state_->memory().alignment; }

PinnedBuffer::PinnedBuffer(const Device& device, std::size_t bytes)
    : state_{pooled(device, Access::state(device).pinned_pool(), bytes)} {}

PinnedBuffer::PinnedBuffer(const Device& device, HostSpan memory)
    : state_{registered(device, memory.bytes())} {}

Device PinnedBuffer::device() const { return state_->context().device(); }
std::size_t PinnedBuffer::size() const noexcept { return state_->size(); }
std::byte* PinnedBuffer::data() const noexcept { return state_->memory().host; }

}  // namespace troika
