#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

namespace {

static_assert(TROIKA_MAX_RANK == max_rank);

Shape shape_of(int rank, const int64_t* extents) { return Shape{per_axis(extents, rank, "shape")}; }

}  // namespace

troika_status troika_type_get_size(troika_type type, size_t* bytes) {
  return answer(bytes, [&] { return size_of(element_type(type)); });
}

troika_status troika_type_get_name(troika_type type, const char** name) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a string literal.
  return answer(name, [&] { return name_of(element_type(type)).data(); });
}

troika_status troika_type_parse(const char* name, troika_type* type) {
  return answer(type, [&] { return static_cast<troika_type>(parse_type(need(name, "name"))); });
}

troika_status troika_array_create(const troika_device* device, troika_type type, int rank,
                                  const int64_t* shape, troika_array** array) {
  return create(array,
                [&] { return Array{get(device, "device"), element_type(type), shape_of(rank, shape)}; });
}

troika_status troika_array_view(const troika_buffer* buffer, troika_type type, int rank, const int64_t* shape,
                                const int64_t* strides, int64_t offset, troika_array** array) {
  return create(array, [&] {
    const Shape extents = shape_of(rank, shape);
    const Strides steps =
        strides == nullptr ? Strides::row_major(extents) : Strides{per_axis(strides, rank, "strides")};
    return Array{get(buffer, "buffer"), element_type(type), extents, steps, offset};
  });
}

troika_status troika_array_get_info(const troika_array* array, troika_array_info* info) {
  return guard([&] {
    const Array& view = get(array, "array");
    troika_array_info facts{.struct_size = 0,
                            .type = static_cast<troika_type>(view.type()),
                            .rank = view.rank(),
                            .shape = {},
                            .strides = {},
                            .offset = view.offset(),
                            .elements = view.size(),
                            .bytes = view.size_bytes(),
                            .is_contiguous = view.is_contiguous(),
                            .may_overlap_itself = may_overlap_itself(view)};
    std::ranges::copy(view.shape(), facts.shape);
    std::ranges::copy(view.strides(), facts.strides);
    write_struct(info, facts, "info");
  });
}

troika_status troika_array_get_buffer(const troika_array* array, troika_buffer** buffer) {
  return create(buffer, [&] { return get(array, "array").buffer(); });
}

troika_status troika_array_may_overlap(const troika_array* first, const troika_array* second, int* overlap) {
  return answer(overlap, [&] { return may_overlap(get(first, "first"), get(second, "second")); });
}

void troika_array_release(troika_array* array) { delete array; }

troika_status troika_array_slice(const troika_array* array, int axis, int64_t begin, int64_t end,
                                 int64_t step, troika_array** view) {
  return create(view, [&] { return get(array, "array").sliced(axis, begin, end, step); });
}

troika_status troika_array_select(const troika_array* array, int axis, int64_t index, troika_array** view) {
  return create(view, [&] { return get(array, "array").selected(axis, index); });
}

troika_status troika_array_flip(const troika_array* array, int axis, troika_array** view) {
  return create(view, [&] { return get(array, "array").flipped(axis); });
}

troika_status troika_array_transpose(const troika_array* array, troika_array** view) {
  return create(view, [&] { return get(array, "array").transposed(); });
}

troika_status troika_array_permute(const troika_array* array, int rank, const int* order,
                                   troika_array** view) {
  return create(view, [&] {
    const std::span axes = per_axis(order, rank, "order");
    return get(array, "array").permuted({axes.begin(), axes.end()});
  });
}

troika_status troika_array_reshape(const troika_array* array, int rank, const int64_t* shape,
                                   troika_array** view) {
  return create(view, [&] { return get(array, "array").reshaped(shape_of(rank, shape)); });
}

troika_status troika_array_broadcast(const troika_array* array, int rank, const int64_t* shape,
                                     troika_array** view) {
  return create(view, [&] { return get(array, "array").broadcast_to(shape_of(rank, shape)); });
}

troika_status troika_array_real(const troika_array* array, troika_array** view) {
  return create(view, [&] { return get(array, "array").real(); });
}

troika_status troika_array_imag(const troika_array* array, troika_array** view) {
  return create(view, [&] { return get(array, "array").imag(); });
}
