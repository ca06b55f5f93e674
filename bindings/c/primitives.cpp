// Scan, sort and random numbers.
#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"
#include "troika/random.hpp"
#include "troika/scan.hpp"
#include "troika/sort.hpp"

using namespace troika;
using namespace troika::c;

namespace {

constexpr troika_scan_options default_scan{
    .struct_size = 0, .exclusive = 0, .axis = TROIKA_ALL_AXES, .reproducible = 0};
constexpr troika_sort_options default_sort{.struct_size = 0, .descending = 0, .axis = -1};
constexpr troika_random_options default_random{};
constexpr troika_uniform_options default_uniform{
    .struct_size = 0, .seed = 0, .offset = 0, .low = 0, .high = 1};
constexpr troika_normal_options default_normal{
    .struct_size = 0, .seed = 0, .offset = 0, .mean = 0, .deviation = 1};

SortOptions options_of(const troika_sort_options* options) {
  const troika_sort_options given = read_struct(options, default_sort, "options");
  return {.descending = given.descending != 0, .axis = given.axis};
}

RandomOptions options_of(const troika_random_options* options) {
  const troika_random_options given = read_struct(options, default_random, "options");
  return {.seed = given.seed, .offset = given.offset};
}

}  // namespace

troika_status troika_scan_options_init(troika_scan_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_scan, "options"); });
}

troika_status troika_scan(const troika_queue* queue, const troika_array* input, const troika_array* output,
                          const troika_scan_options* options) {
  return guard([&] {
    const troika_scan_options given = read_struct(options, default_scan, "options");
    scan(get(queue, "queue"), get(input, "input"), get(output, "output"),
         {.exclusive = given.exclusive != 0,
          .axis = axis_of(given.axis),
          .reproducible = given.reproducible != 0});
  });
}

troika_status troika_scan_type(troika_type input, troika_type* result) {
  return answer(result, [&] { return static_cast<troika_type>(scan_type(element_type(input))); });
}

troika_status troika_sort_options_init(troika_sort_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_sort, "options"); });
}

troika_status troika_sort(const troika_queue* queue, const troika_array* keys, const troika_array* output,
                          const troika_sort_options* options) {
  return guard(
      [&] { sort(get(queue, "queue"), get(keys, "keys"), get(output, "output"), options_of(options)); });
}

troika_status troika_sort_pairs(const troika_queue* queue, const troika_array* keys,
                                const troika_array* values, const troika_array* sorted_keys,
                                const troika_array* sorted_values, const troika_sort_options* options) {
  return guard([&] {
    sort_pairs(get(queue, "queue"), get(keys, "keys"), get(values, "values"), get(sorted_keys, "sorted_keys"),
               get(sorted_values, "sorted_values"), options_of(options));
  });
}

troika_status troika_argsort(const troika_queue* queue, const troika_array* keys, const troika_array* indices,
                             const troika_sort_options* options) {
  return guard(
      [&] { argsort(get(queue, "queue"), get(keys, "keys"), get(indices, "indices"), options_of(options)); });
}

troika_status troika_random_options_init(troika_random_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_random, "options"); });
}

troika_status troika_random_bits(const troika_queue* queue, const troika_array* output,
                                 const troika_random_options* options) {
  return guard([&] { random_bits(get(queue, "queue"), get(output, "output"), options_of(options)); });
}

troika_status troika_random_integers(const troika_queue* queue, int64_t low, int64_t high,
                                     const troika_array* output, const troika_random_options* options) {
  return guard(
      [&] { random_integers(get(queue, "queue"), low, high, get(output, "output"), options_of(options)); });
}

troika_status troika_uniform_options_init(troika_uniform_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_uniform, "options"); });
}

troika_status troika_random_uniform(const troika_queue* queue, const troika_array* output,
                                    const troika_uniform_options* options) {
  return guard([&] {
    const troika_uniform_options given = read_struct(options, default_uniform, "options");
    random_uniform(get(queue, "queue"), get(output, "output"),
                   {.seed = given.seed, .offset = given.offset, .low = given.low, .high = given.high});
  });
}

troika_status troika_normal_options_init(troika_normal_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_normal, "options"); });
}

troika_status troika_random_normal(const troika_queue* queue, const troika_array* output,
                                   const troika_normal_options* options) {
  return guard([&] {
    const troika_normal_options given = read_struct(options, default_normal, "options");
    random_normal(
        get(queue, "queue"), get(output, "output"),
        {.seed = given.seed, .offset = given.offset, .mean = given.mean, .deviation = given.deviation});
  });
}

troika_status troika_scan_work(troika_type type, int rank, const int64_t* shape, troika_type result,
                               troika_work* work) {
  return guard([&] {
    describe(scan_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, element_type(result)),
             work);
  });
}

troika_status troika_sort_work(troika_type type, int rank, const int64_t* shape, int axis,
                               troika_work* work) {
  return guard(
      [&] { describe(sort_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, axis), work); });
}

troika_status troika_sort_pairs_work(troika_type type, int rank, const int64_t* shape, int axis,
                                     troika_type values, troika_work* work) {
  return guard([&] {
    describe(sort_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, axis, element_type(values)),
             work);
  });
}

troika_status troika_argsort_work(troika_type type, int rank, const int64_t* shape, int axis,
                                  troika_work* work) {
  return guard(
      [&] { describe(argsort_work(element_type(type), Shape{per_axis(shape, rank, "shape")}, axis), work); });
}

troika_status troika_random_work(troika_distribution distribution, troika_type type, int rank,
                                 const int64_t* shape, troika_work* work) {
  return guard([&] {
    describe(random_work(enumerator(distribution, Distribution::normal, "distribution"), element_type(type),
                         Shape{per_axis(shape, rank, "shape")}),
             work);
  });
}
