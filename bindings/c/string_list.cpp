#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

troika_status troika_string_list_get_count(const troika_string_list* list, size_t* count) {
  return answer(count, [&] { return get(list, "list").size(); });
}

troika_status troika_string_list_get_item(const troika_string_list* list, size_t index, const char** item) {
  return answer(item, [&] {
    const std::vector<std::string>& strings = get(list, "list");
    if (index >= strings.size()) refuse("`index` is {}, but the list has {} item(s)", index, strings.size());
    return strings[index].c_str();
  });
}

void troika_string_list_release(troika_string_list* list) { delete list; }
