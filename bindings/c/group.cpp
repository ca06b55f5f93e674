#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

namespace {

troika_group_options default_options() { return {0, GroupOptions{}.chunk_bytes, 0, nullptr}; }

}  // namespace

troika_status troika_group_options_init(troika_group_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_options(), "options"); });
}

troika_status troika_group_open(const char* specs, const troika_group_options* options,
                                troika_group** group) {
  return create(group, [&] {
    const troika_group_options given = read_struct(options, default_options(), "options");
    GroupOptions chosen{.chunk_bytes = given.chunk_bytes};
    for (const troika_pinned_buffer* buffer : items(given.pinned, given.pinned_count, "pinned"))
      chosen.pinned.push_back(get(buffer, "pinned"));
    return open_group(need(specs, "specs"), chosen);
  });
}

void troika_group_release(troika_group* group) { delete group; }
