// The operations that take elements one by one: copy, fill, elementwise, histogram and take.
#include <vector>

#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"
#include "troika/copy.hpp"
#include "troika/elementwise.hpp"
#include "troika/histogram.hpp"
#include "troika/take.hpp"

using namespace troika;
using namespace troika::c;

namespace {

constexpr troika_histogram_options default_histogram{.struct_size = 0, .has_range = 0, .low = 0, .high = 1};
constexpr troika_take_options default_take{.struct_size = 0,
                                           .axis = TROIKA_ALL_AXES,
                                           .mode = TROIKA_TAKE_FILL,
                                           .fill_type = TROIKA_TYPE_F64,
                                           .fill_value = nullptr};

template <typename T>
Scalar load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

Scalar scalar_at(Type type, const void* value) {
  switch (type) {
    case Type::u8: return load<std::uint8_t>(value);
    case Type::i8: return load<std::int8_t>(value);
    case Type::u16: return load<std::uint16_t>(value);
    case Type::i16: return load<std::int16_t>(value);
    case Type::u32: return load<std::uint32_t>(value);
    case Type::i32: return load<std::int32_t>(value);
    case Type::u64: return load<std::uint64_t>(value);
    case Type::i64: return load<std::int64_t>(value);
    case Type::f32: return load<float>(value);
    case Type::f64: return load<double>(value);
    case Type::c32: return load<std::complex<float>>(value);
    case Type::c64: return load<std::complex<double>>(value);
    case Type::f16:
    case Type::bf16: break;
  }
  fail(ErrorCode::unsupported, "`value` cannot be {}; pass it as f32, whatever the target's type",
       name_of(type));
}

ElementwiseOp op_of(troika_elementwise_op op) { return enumerator(op, ElementwiseOp::unit_phase, "op"); }

Operand operand_of(const troika_operand& operand) {
  if (operand.array != nullptr) return operand.array->value;
  if (operand.value == nullptr) refuse("an operand's `array` and `value` are both null");
  return scalar_at(element_type(operand.type), operand.value);
}

HistogramOptions options_of(const troika_histogram_options* options) {
  const troika_histogram_options given = read_struct(options, default_histogram, "options");
  return given.has_range != 0 ? HistogramOptions{.range = {{given.low, given.high}}} : HistogramOptions{};
}

void write_shape(const Shape& shape, int* rank, int64_t* extents) {
  std::ranges::copy(shape, items(extents, shape.rank(), "result").begin());
  *need(rank, "result_rank") = shape.rank();
}

}  // namespace

troika_status troika_copy(const troika_queue* queue, const troika_array* source, const troika_array* target) {
  return guard([&] { copy(get(queue, "queue"), get(source, "source"), get(target, "target")); });
}

troika_status troika_fill(const troika_queue* queue, troika_type type, const void* value,
                          const troika_array* target) {
  return guard([&] {
    fill(get(queue, "queue"), scalar_at(element_type(type), need(value, "value")), get(target, "target"));
  });
}

troika_status troika_elementwise_op_get_name(troika_elementwise_op op, const char** name) {
  return answer(name, [&] { return name_of(op_of(op)).data(); });
}

troika_status troika_elementwise_op_parse(const char* name, troika_elementwise_op* op) {
  return answer(op,
                [&] { return static_cast<troika_elementwise_op>(parse_elementwise_op(need(name, "name"))); });
}

troika_status troika_elementwise_op_get_input_count(troika_elementwise_op op, size_t* count) {
  return answer(count, [&] { return static_cast<size_t>(input_count(op_of(op))); });
}

troika_status troika_elementwise(const troika_queue* queue, troika_elementwise_op op, size_t input_count,
                                 const troika_operand* inputs, const troika_array* output) {
  return guard([&] {
    if (const int wanted = troika::input_count(op_of(op)); std::cmp_not_equal(input_count, wanted)) {
      refuse("`input_count` is {}, but {} takes {}", input_count, name_of(op_of(op)), wanted);
    }
    std::vector<Operand> operands;
    for (const troika_operand& input : items(inputs, input_count, "inputs"))
      operands.push_back(operand_of(input));
    elementwise(get(queue, "queue"), op_of(op), operands, get(output, "output"));
  });
}

troika_status troika_broadcast_shape(int first_rank, const int64_t* first, int second_rank,
                                     const int64_t* second, int* result_rank, int64_t* result) {
  return guard([&] {
    write_shape(broadcast_shape(Shape{per_axis(first, first_rank, "first")},
                                Shape{per_axis(second, second_rank, "second")}),
                result_rank, result);
  });
}

troika_status troika_histogram_options_init(troika_histogram_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_histogram, "options"); });
}

troika_status troika_histogram(const troika_queue* queue, const troika_array* input,
                               const troika_array* counts, const troika_histogram_options* options) {
  return guard([&] {
    histogram(get(queue, "queue"), get(input, "input"), get(counts, "counts"), options_of(options));
  });
}

troika_status troika_histogram_with_edges(const troika_queue* queue, const troika_array* input,
                                          const troika_array* edges, const troika_array* counts) {
  return guard([&] {
    histogram(get(queue, "queue"), get(input, "input"), get(edges, "edges"), get(counts, "counts"));
  });
}

troika_status troika_histogram_edges(const troika_queue* queue, const troika_array* input,
                                     const troika_array* edges, const troika_histogram_options* options) {
  return guard([&] {
    histogram_edges(get(queue, "queue"), get(input, "input"), get(edges, "edges"), options_of(options));
  });
}

troika_status troika_take_options_init(troika_take_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_take, "options"); });
}

troika_status troika_take(const troika_queue* queue, const troika_array* input, const troika_array* indices,
                          const troika_array* output, const troika_take_options* options) {
  return guard([&] {
    const troika_take_options given = read_struct(options, default_take, "options");
    TakeOptions chosen{.axis = axis_of(given.axis), .mode = enumerator(given.mode, TakeMode::raise, "mode")};
    if (given.fill_value != nullptr)
      chosen.fill_value = scalar_at(element_type(given.fill_type), given.fill_value);
    take(get(queue, "queue"), get(input, "input"), get(indices, "indices"), get(output, "output"), chosen);
  });
}

troika_status troika_take_shape(int input_rank, const int64_t* input, int indices_rank,
                                const int64_t* indices, int axis, int* result_rank, int64_t* result) {
  return guard([&] {
    write_shape(take_shape(Shape{per_axis(input, input_rank, "input")},
                           Shape{per_axis(indices, indices_rank, "indices")}, axis_of(axis)),
                result_rank, result);
  });
}

troika_status troika_elementwise_work(troika_elementwise_op op, troika_type type, int rank,
                                      const int64_t* shape, troika_work* work) {
  return guard([&] {
    describe(elementwise_work(op_of(op), element_type(type), Shape{per_axis(shape, rank, "shape")}), work);
  });
}

troika_status troika_histogram_work(troika_type type, int rank, const int64_t* shape, int64_t bins,
                                    troika_work* work) {
  return guard([&] {
    describe(histogram_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, bins), work);
  });
}

troika_status troika_take_work(troika_type type, int input_rank, const int64_t* input, int indices_rank,
                               const int64_t* indices, int axis, troika_work* work) {
  return guard([&] {
    describe(take_work(element_type(type), Shape{per_axis(input, input_rank, "input")},
                       Shape{per_axis(indices, indices_rank, "indices")}, axis_of(axis)),
             work);
  });
}
