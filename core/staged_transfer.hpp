#pragma once

#include <cstddef>
#include <span>

#include "troika/queue.hpp"

namespace troika::detail {

/// A GPU's driver moves pageable memory through pinned memory with one thread, far below the link's speed.
/// These do the same with several threads, which pays for large transfers on a host that has the cores.
[[nodiscard]] bool staging_pays(const DeviceInfo& device, std::size_t bytes);

/// The arrays are contiguous u8. On return the host memory is free to use, but the queue may still be busy.
void staged_upload(const Queue& queue, std::span<const std::byte> host, const Array& target);
void staged_download(const Queue& queue, const Array& source, std::span<std::byte> host);

}  // namespace troika::detail
