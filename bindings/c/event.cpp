#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

troika_status troika_event_is_done(const troika_event* event, int* done) {
  return answer(done, [&] { return get(event, "event").done(); });
}

troika_status troika_event_wait(const troika_event* event) {
  return guard([&] { get(event, "event").wait(); });
}

troika_status troika_event_wait_for(const troika_event* event, double seconds, int* done) {
  return answer(done, [&] { return get(event, "event").wait_for(std::chrono::duration<double>{seconds}); });
}

troika_status troika_event_on_done(const troika_event* event, troika_event_callback callback,
                                   void* user_data) {
  return guard([&] {
    get(event, "event").on_done([call = need(callback, "callback"), user_data](const Error* error) {
      if (error == nullptr) return call(TROIKA_OK, "", user_data);
      call(static_cast<troika_status>(error->code()), error->what(), user_data);
    });
  });
}

troika_status troika_event_seconds_between(const troika_event* start, const troika_event* end,
                                           double* seconds) {
  return answer(seconds, [&] { return seconds_between(get(start, "start"), get(end, "end")); });
}

void troika_event_release(troika_event* event) { delete event; }
