// Queues, and what is only ever used with one: graphs and trace ranges.
#include "bindings/c/handles.hpp"
#include "troika/trace.hpp"

using namespace troika;
using namespace troika::c;

// NOLINTBEGIN(readability-identifier-naming)
struct troika_graph {
  Graph value;
};
struct troika_trace_range {
  Queue queue;
  std::string name;
  TraceRange range{queue, name.c_str()};
};
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr troika_region default_region{0, 0, Region{}.rows, 0, 0, 0, 0};

/// As create, where the caller may not want the event.
template <typename Body>
troika_status transfer(troika_event** event, const Body& body, const char* function = __builtin_FUNCTION()) {
  return event == nullptr ? guard(body, function) : create(event, body, function);
}

}  // namespace

troika_status troika_queue_create(const troika_device* device, troika_queue** queue) {
  return create(queue, [&] { return Queue{get(device, "device")}; });
}

troika_status troika_queue_get_device(const troika_queue* queue, troika_device** device) {
  return create(device, [&] { return get(queue, "queue").device(); });
}

troika_status troika_queue_record(const troika_queue* queue, troika_event** event) {
  return create(event, [&] { return get(queue, "queue").record(); });
}

troika_status troika_queue_wait(const troika_queue* queue, const troika_event* event) {
  return guard([&] { get(queue, "queue").wait(get(event, "event")); });
}

troika_status troika_queue_finish(const troika_queue* queue) {
  return guard([&] { get(queue, "queue").finish(); });
}

troika_status troika_queue_scratch(const troika_queue* queue, size_t bytes, troika_buffer** buffer) {
  return create(buffer, [&] { return get(queue, "queue").scratch(bytes); });
}

troika_status troika_queue_counters(const troika_queue* queue, troika_buffer** buffer) {
  return create(buffer, [&] { return get(queue, "queue").counters(); });
}

troika_status troika_queue_keep_alive(const troika_queue* queue, const troika_buffer* buffer) {
  return guard([&] { get(queue, "queue").keep_alive(get(buffer, "buffer")); });
}

void troika_queue_release(troika_queue* queue) { delete queue; }

troika_status troika_queue_upload(const troika_queue* queue, const void* host, size_t bytes,
                                  const troika_array* target) {
  return guard([&] { get(queue, "queue").upload(bytes_at(host, bytes, "host"), get(target, "target")); });
}

troika_status troika_queue_download(const troika_queue* queue, const troika_array* source, void* host,
                                    size_t bytes) {
  return guard([&] { get(queue, "queue").download(get(source, "source"), bytes_at(host, bytes, "host")); });
}

troika_status troika_queue_upload_bytes(const troika_queue* queue, const void* host, size_t bytes,
                                        const troika_buffer* target, size_t target_offset) {
  return guard([&] {
    get(queue, "queue").upload(bytes_at(host, bytes, "host"), get(target, "target"), target_offset);
  });
}

troika_status troika_queue_download_bytes(const troika_queue* queue, const troika_buffer* source,
                                          size_t source_offset, void* host, size_t bytes) {
  return guard([&] {
    get(queue, "queue").download(get(source, "source"), bytes_at(host, bytes, "host"), source_offset);
  });
}

troika_status troika_queue_upload_async(const troika_queue* queue, const troika_pinned_buffer* host,
                                        size_t host_offset, const troika_array* target,
                                        troika_event** event) {
  return transfer(event, [&] {
    return get(queue, "queue").upload_async(get(host, "host"), get(target, "target"), host_offset);
  });
}

troika_status troika_queue_download_async(const troika_queue* queue, const troika_array* source,
                                          const troika_pinned_buffer* host, size_t host_offset,
                                          troika_event** event) {
  return transfer(event, [&] {
    return get(queue, "queue").download_async(get(source, "source"), get(host, "host"), host_offset);
  });
}

troika_status troika_region_init(troika_region* region, size_t struct_size) {
  return guard([&] { write_struct(region, struct_size, default_region, "region"); });
}

troika_status troika_queue_copy_bytes(const troika_queue* queue, const troika_buffer* source,
                                      const troika_buffer* target, const troika_region* region) {
  return guard([&] {
    const Buffer& from = get(source, "source");
    const Buffer& to = get(target, "target");
    if (region == nullptr) return get(queue, "queue").copy(from, to);
    const troika_region given = read_struct(region, default_region, "region");
    const Region rows{given.row_bytes,    given.rows,          given.source_offset,
                      given.source_pitch, given.target_offset, given.target_pitch};
    get(queue, "queue").copy(from, to, rows);
  });
}

troika_status troika_queue_fill_bytes(const troika_queue* queue, uint8_t value, const troika_buffer* target,
                                      size_t target_offset, size_t bytes) {
  return guard([&] { get(queue, "queue").fill(get(target, "target"), value, target_offset, bytes); });
}

troika_status troika_graph_create(const troika_device* device, troika_graph_recorder recorder,
                                  void* user_data, troika_graph** graph) {
  const auto record = [&](const Queue& queue) {
    const troika_queue lent{queue};
    const std::string earlier = troika_last_error();
    const troika_status status = need(recorder, "recorder")(&lent, user_data);
    if (status == TROIKA_OK) return;
    const bool is_code = status > TROIKA_OK && status <= TROIKA_ERROR_DRIVER_FAILED;
    fail(is_code ? static_cast<ErrorCode>(status) : ErrorCode::invalid_argument, "the recorder returned {}{}",
         status, earlier == troika_last_error() ? "" : std::string{" after "} + troika_last_error());
  };
  return create(graph, [&] { return Graph{get(device, "device"), record}; });
}

troika_status troika_graph_get_count(const troika_graph* graph, size_t* count) {
  return answer(count, [&] { return get(graph, "graph").size(); });
}

void troika_graph_release(troika_graph* graph) { delete graph; }

troika_status troika_queue_replay(const troika_queue* queue, const troika_graph* graph) {
  return guard([&] { get(queue, "queue").replay(get(graph, "graph")); });
}

troika_status troika_trace_range_create(const troika_queue* queue, const char* name,
                                        troika_trace_range** range) {
  return answer(range, [&] { return new troika_trace_range{get(queue, "queue"), need(name, "name")}; });
}

void troika_trace_range_release(troika_trace_range* range) { delete range; }
