#include <stdio.h>
#include <troika/troika.h>

#define CHECK(call)                                 \
  do {                                              \
    const troika_status status = call;              \
    if (status != TROIKA_OK) {                      \
      fprintf(stderr, "%s\n", troika_last_error()); \
      return status;                                \
    }                                               \
  } while (0)

/// Squares a matrix large enough to start every thread, and has `on_done` called after that. Returns a
/// status, or -1 for a wrong result.
int work(const char* spec, float value, troika_event_callback on_done) {
  const int64_t side = 160;
  const int64_t shape[] = {side, side};
  troika_device* device;
  troika_queue* queue;
  troika_event* event;
  troika_array *matrix, *square, *least;
  troika_reduce_options options;
  float result;
  CHECK(troika_device_open(spec, &device));
  CHECK(troika_queue_create(device, &queue));
  CHECK(troika_array_create(device, TROIKA_TYPE_F32, 2, shape, &matrix));
  CHECK(troika_array_create(device, TROIKA_TYPE_F32, 2, shape, &square));
  CHECK(troika_array_create(device, TROIKA_TYPE_F32, 0, NULL, &least));
  CHECK(troika_fill(queue, TROIKA_TYPE_F32, &value, matrix));
  CHECK(troika_matmul(queue, matrix, matrix, square, NULL));
  CHECK(troika_reduce_options_init(&options, sizeof options));
  options.op = TROIKA_REDUCE_MIN;
  CHECK(troika_reduce(queue, square, least, &options));
  CHECK(troika_queue_record(queue, &event));
  CHECK(troika_event_on_done(event, on_done, NULL));
  CHECK(troika_queue_download(queue, least, &result, sizeof result));
  troika_device_release(device);
  troika_queue_release(queue);
  troika_event_release(event);
  troika_array_release(matrix);
  troika_array_release(square);
  troika_array_release(least);
  return result == side * value * value ? TROIKA_OK : -1;
}
