#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

troika_status troika_tensor_map_options_init(troika_tensor_map_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_tensor_map_create(const troika_array* array, int rank, const int64_t* box,
                                       const troika_tensor_map_options* options, troika_tensor_map** map) {
  return create(map, [&] {
    const troika_tensor_map_options given = read_struct(options, {}, "options");
    return TensorMap{get(array, "array"),
                     Shape{per_axis(box, rank, "box")},
                     {.swizzle_bytes = given.swizzle_bytes, .round_to_tf32 = given.round_to_tf32 != 0}};
  });
}

void troika_tensor_map_release(troika_tensor_map* map) { delete map; }
