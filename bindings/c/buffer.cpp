#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

troika_status troika_buffer_create(const troika_device* device, const void* contents, size_t bytes,
                                   troika_buffer** buffer) {
  return create(buffer, [&] {
    const Device& owner = get(device, "device");
    return contents == nullptr ? Buffer{owner, bytes} : Buffer{owner, bytes_at(contents, bytes, "contents")};
  });
}

troika_status troika_buffer_get_info(const troika_buffer* buffer, troika_buffer_info* info) {
  return guard([&] {
    const Buffer& memory = get(buffer, "buffer");
    write_struct(info, {0, memory.size(), memory.alignment()}, "info");
  });
}

troika_status troika_buffer_get_device(const troika_buffer* buffer, troika_device** device) {
  return create(device, [&] { return get(buffer, "buffer").device(); });
}

void troika_buffer_release(troika_buffer* buffer) { delete buffer; }

troika_status troika_pinned_buffer_create(const troika_device* device, size_t bytes,
                                          troika_pinned_buffer** buffer) {
  return create(buffer, [&] { return PinnedBuffer{get(device, "device"), bytes}; });
}

troika_status troika_pinned_buffer_register(const troika_device* device, void* memory, size_t bytes,
                                            troika_pinned_buffer** buffer) {
  return create(buffer,
                [&] { return PinnedBuffer{get(device, "device"), bytes_at(memory, bytes, "memory")}; });
}

troika_status troika_pinned_buffer_get_memory(const troika_pinned_buffer* buffer, void** memory,
                                              size_t* bytes) {
  return answer(memory, [&] {
    const PinnedBuffer& pinned = get(buffer, "buffer");
    *need(bytes, "bytes") = pinned.size();
    return pinned.data();
  });
}

void troika_pinned_buffer_release(troika_pinned_buffer* buffer) { delete buffer; }
