#include "troika/tuning.hpp"

#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

struct troika_tuning_list {  // NOLINT(readability-identifier-naming)
  std::vector<TuningEntry> value;
};

namespace {

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

void give_text(const std::string& value, char* text, size_t capacity, size_t* length) {
  *need(length, "length") = value.size();
  if (text == nullptr) return;
  if (capacity <= value.size())
    refuse("`capacity` is {}, but the text takes {} bytes with its zero", capacity, value.size() + 1);
  std::memcpy(text, value.c_str(), value.size() + 1);
}

}  // namespace

troika_status troika_tuning_entry_init(troika_tuning_entry* entry, size_t struct_size) {
  return guard([&] { write_struct(entry, struct_size, {}, "entry"); });
}

troika_status troika_tuning_find(const troika_device* device, const char* operation,
                                 const char* problem_class, char* text, size_t capacity, size_t* length) {
  return guard([&] {
    give_text(find_tuning(get(device, "device"), need(operation, "operation"),
                          need(problem_class, "problem_class")),
              text, capacity, length);
  });
}

troika_status troika_tuning_has(const troika_device* device, int* has) {
  return answer(has, [&] { return has_tuning(get(device, "device")); });
}

troika_status troika_tuning_use(const troika_device* device, int use) {
  return guard([&] { use_tuning(get(device, "device"), use != 0); });
}

troika_status troika_tuning_get_path(char* text, size_t capacity, size_t* length) {
  return guard([&] { give_text(tuning_path(), text, capacity, length); });
}

troika_status troika_tuning_store(const troika_device* device, const troika_tuning_entry* entry) {
  return guard([&] {
    const troika_tuning_entry given = read_struct(need(entry, "entry"), {}, "entry");
    store_tuning(get(device, "device").info(),
                 {need(given.operation, "operation"), need(given.problem_class, "problem_class"),
                  need(given.variant, "variant"), given.seconds, or_empty(given.driver)});
  });
}

troika_status troika_tuning_clear(const troika_device* device, const char* operation,
                                  const char* problem_class, size_t* removed) {
  return answer(removed, [&] {
    return clear_tuning(get(device, "device").info(), or_empty(operation), or_empty(problem_class));
  });
}

troika_status troika_tuning_list_create(const troika_device* device, troika_tuning_list** list) {
  return create(list, [&] { return list_tuning(get(device, "device").info()); });
}

troika_status troika_tuning_list_get_count(const troika_tuning_list* list, size_t* count) {
  return answer(count, [&] { return get(list, "list").size(); });
}

troika_status troika_tuning_list_get_entry(const troika_tuning_list* list, size_t index,
                                           troika_tuning_entry* entry) {
  return guard([&] {
    const std::vector<TuningEntry>& entries = get(list, "list");
    if (index >= entries.size()) refuse("`index` is {}, but the list has {} item(s)", index, entries.size());
    const TuningEntry& found = entries[index];
    write_struct(entry,
                 {0, found.operation.c_str(), found.problem_class.c_str(), found.variant.c_str(),
                  found.seconds, found.driver.c_str()},
                 "entry");
  });
}

void troika_tuning_list_release(troika_tuning_list* list) { delete list; }
