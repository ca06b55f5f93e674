// Fortran's arrays as Troika's, by their descriptors. Element (i, j) of one is element (i - 1, j - 1) of the
// other.
#include <ISO_Fortran_binding.h>

#include "troika/troika.h"

/// -1, which every function refuses, for a type that Troika lacks.
static troika_type type_of(const CFI_cdesc_t* values) {
  const CFI_type_t theirs[] = {CFI_type_int8_t,        CFI_type_int16_t,       CFI_type_int32_t,
                               CFI_type_int64_t,       CFI_type_float,         CFI_type_double,
                               CFI_type_float_Complex, CFI_type_double_Complex};
  const troika_type ours[] = {TROIKA_TYPE_I8,  TROIKA_TYPE_I16, TROIKA_TYPE_I32, TROIKA_TYPE_I64,
                              TROIKA_TYPE_F32, TROIKA_TYPE_F64, TROIKA_TYPE_C32, TROIKA_TYPE_C64};
  for (size_t i = 0; i < sizeof ours / sizeof *ours; ++i) {
    if (values->type == theirs[i]) return ours[i];
  }
  return -1;
}

troika_status troika_fortran_view(const CFI_cdesc_t* values, troika_array** array) {
  int64_t shape[CFI_MAX_RANK];
  int64_t byte_strides[CFI_MAX_RANK];
  for (int axis = 0; axis < values->rank; ++axis) {
    shape[axis] = values->dim[axis].extent;
    byte_strides[axis] = values->dim[axis].sm;
  }
  return troika_host_borrow_array(values->base_addr, type_of(values), values->rank, shape, byte_strides,
                                  array);
}

/// With its axes in reverse, a column-major array is row-major.
static troika_status reverse(const troika_array* array, troika_array** view) {
  troika_array_info info = {.struct_size = sizeof info};
  const troika_status status = troika_array_get_info(array, &info);
  int order[TROIKA_MAX_RANK];
  for (int axis = 0; axis < info.rank; ++axis) order[axis] = info.rank - 1 - axis;
  return status != TROIKA_OK ? status : troika_array_permute(array, info.rank, order, view);
}

troika_status troika_fortran_create(const troika_device* device, troika_type type, int rank,
                                    const int64_t* shape, troika_array** array) {
  int64_t reversed[TROIKA_MAX_RANK];
  for (int axis = 0; axis < rank && rank <= TROIKA_MAX_RANK; ++axis) reversed[axis] = shape[rank - 1 - axis];
  troika_array* row_major = NULL;
  *array = NULL;
  troika_status status = troika_array_create(device, type, rank, reversed, &row_major);
  if (status == TROIKA_OK) status = reverse(row_major, array);
  troika_array_release(row_major);
  return status;
}

/// Copies with both in reverse, so that column-major data travels as it lies, and waits.
static troika_status copy_columns(const troika_queue* queue, const troika_array* source,
                                  const troika_array* target) {
  troika_array* from = NULL;
  troika_array* to = NULL;
  troika_status status = reverse(source, &from);
  if (status == TROIKA_OK) status = reverse(target, &to);
  if (status == TROIKA_OK) status = troika_copy(queue, from, to);
  troika_array_release(from);
  troika_array_release(to);
  return status != TROIKA_OK ? status : troika_queue_finish(queue);
}

troika_status troika_fortran_upload(const troika_queue* queue, const CFI_cdesc_t* values,
                                    troika_array** array) {
  troika_array* host = NULL;
  troika_device* device = NULL;
  troika_array_info info = {.struct_size = sizeof info};
  *array = NULL;
  troika_status status = troika_fortran_view(values, &host);
  if (status == TROIKA_OK) status = troika_array_get_info(host, &info);
  if (status == TROIKA_OK) status = troika_queue_get_device(queue, &device);
  if (status == TROIKA_OK) status = troika_fortran_create(device, info.type, info.rank, info.shape, array);
  if (status == TROIKA_OK) status = copy_columns(queue, host, *array);
  if (status != TROIKA_OK) {
    troika_array_release(*array);
    *array = NULL;
  }
  troika_device_release(device);
  troika_array_release(host);
  return status;
}

troika_status troika_fortran_download(const troika_queue* queue, const troika_array* array,
                                      const CFI_cdesc_t* values) {
  troika_array* host = NULL;
  troika_status status = troika_fortran_view(values, &host);
  if (status == TROIKA_OK) status = copy_columns(queue, array, host);
  troika_array_release(host);
  return status;
}
