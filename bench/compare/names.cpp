#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "bench/compare/cases.hpp"
#include "bench/compare/sparse_case.hpp"
#include "reference/elementwise.hpp"

namespace troika::compare {
namespace {

using Words = std::vector<std::string_view>;
using Sizes = std::vector<std::int64_t>;

Words split(std::string_view text, char separator) {
  Words words;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    words.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  words.push_back(text);
  return words;
}

/// Positive sizes, as in "300x2^10"; none if the text is anything else.
Sizes parse_sizes(std::string_view text) {
  Sizes sizes;
  for (std::string_view word : split(text, 'x')) {
    const bool is_power = word.starts_with("2^");
    if (is_power) word.remove_prefix(2);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc{} || end != word.data() + word.size()) return {};
    if (is_power ? value < 0 || value > 62 : value < 1) return {};
    sizes.push_back(is_power ? std::int64_t{1} << value : value);
  }
  return sizes;
}

/// The number in a word such as "batch64"; none if the word is anything else.
std::optional<std::int64_t> number_after(std::string_view prefix, std::string_view word) {
  const Sizes sizes = word.starts_with(prefix) ? parse_sizes(word.substr(prefix.size())) : Sizes{};
  return sizes.size() == 1 ? std::optional{sizes[0]} : std::nullopt;
}

std::optional<std::int64_t> parse_batch(std::string_view word) { return number_after("batch", word); }

/// Takes a last word such as "offset1" off, and returns its number, or 0.
std::int64_t take_offset(Words& words) {
  const std::optional<std::int64_t> offset = number_after("offset", words.back());
  if (offset) words.pop_back();
  return offset.value_or(0);
}

/// Takes the last word off if it is `flag`.
bool take_flag(Words& words, std::string_view flag) {
  const bool is_last = !words.empty() && words.back() == flag;
  if (is_last) words.pop_back();
  return is_last;
}

/// The axis that a word such as "axis1" names; none if the word is anything else.
std::optional<int> parse_axis(std::string_view word, const Shape& shape) {
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (word == fmt::format("axis{}", axis)) return axis;
  }
  return std::nullopt;
}

bool is_one_of(std::string_view word, const Words& choices) { return std::ranges::count(choices, word) > 0; }

std::optional<Case> parse_matmul(const Words& words) {
  if (words.size() < 2 || !is_one_of(words[0], {"f16", "bf16", "tf32", "f32", "f64"})) return {};
  const Sizes sizes = parse_sizes(words[1]);
  if (sizes.size() != 1 && sizes.size() != 3) return {};
  MatmulCase spec{.m = sizes.front(), .n = sizes[sizes.size() / 2], .k = sizes.back()};
  if (words[0] == "tf32") {
    spec.precision = Precision::tf32;
  } else {
    spec.type = parse_type(words[0]);
  }

  auto word = words.begin() + 2;
  if (word != words.end() && parse_batch(*word)) spec.batch = *parse_batch(*word++);
  if (word != words.end() && is_one_of(*word, {"nn", "nt", "tn", "tt"})) {
    spec.transposes_a = word->front() == 't';
    spec.transposes_b = word->back() == 't';
    ++word;
  }
  if (word != words.end()) return {};
  return matmul_case(spec);
}

std::optional<Case> parse_reduce(const Words& all_words) {
  Words words = all_words;
  ReduceCase spec{.offset = take_offset(words)};
  if (words.size() != 3 && words.size() != 4) return {};
  const bool adds = is_one_of(words[0], {"sum", "mean", "dot"});
  if (!adds && !is_one_of(words[0], {"min", "max", "var", "argmin", "argmax", "norm"})) return {};
  if (!is_one_of(words[1], {"u8", "i32", "i64", "f16", "bf16", "f32", "f64", "c32", "c64"})) return {};
  const Sizes sizes = parse_sizes(words[2]);
  spec.type = parse_type(words[1]);
  if (sizes.empty() || std::ssize(sizes) > max_rank || (is_complex(spec.type) && !adds)) return {};
  spec.shape = Shape{sizes};
  spec.is_dot = words[0] == "dot";
  if (!spec.is_dot) spec.op = words[0] == "var" ? ReduceOp::variance : parse_reduce_op(words[0]);
  spec.axis = parse_axis(words.back(), spec.shape);
  if (words.size() == 4 && !spec.axis) return {};
  return reduce_case(spec);
}

std::optional<Case> parse_convolve(const Words& all_words) {
  Words words = all_words;
  const std::int64_t offset = take_offset(words);
  if (words.size() != 3) return {};
  const std::string_view type = split(words[0], 'x').front();
  const std::optional<std::int64_t> channels =
      words[0] == type ? 1 : number_after("x", words[0].substr(type.size()));
  const std::optional<std::int64_t> side = number_after("separable", words[1]);
  const Sizes filter = side ? Sizes{*side, *side} : parse_sizes(words[1]);
  const Sizes image = parse_sizes(words[2]);
  if (!is_one_of(type, {"u8", "u16", "f32", "f64"}) || !channels) return {};
  if (filter.size() != 2 || image.empty() || image.size() > 2) return {};
  return convolve_case({.type = parse_type(type),
                        .height = image.back(),
                        .width = image.front(),
                        .channels = *channels,
                        .filter = Shape{filter},
                        .is_separable = side.has_value(),
                        .offset = offset});
}

std::optional<Case> parse_fft(const Words& all_words) {
  const bool is_filter = all_words[0] == "filter";
  const Words words(all_words.begin() + (is_filter ? 1 : 0), all_words.end());
  if (words.size() < 2 || words.size() > 3 || !is_one_of(words[0], {"c32", "c64", "r32", "r64"})) return {};
  const Type type = words[0] == "r32" ? Type::f32 : words[0] == "r64" ? Type::f64 : parse_type(words[0]);
  const Sizes lengths = parse_sizes(words[1]);
  const std::optional<std::int64_t> batch = words.size() == 3 ? parse_batch(words[2]) : 1;
  if (lengths.empty() || lengths.size() > 3 || !batch) return {};
  if (is_filter && (type != Type::c32 || lengths.size() > 1)) return {};
  return fft_case({type, Shape{lengths}, *batch, is_filter});
}

/// The shape in TYPE-N[xN]..., if the words start so and the type is one of `types`.
std::optional<Shape> parse_array(const Words& words,
                                 const Words& types = {"u32", "i32", "u64", "i64", "f32", "f64"}) {
  if (words.size() < 2 || !is_one_of(words[0], types)) return {};
  const Sizes sizes = parse_sizes(words[1]);
  if (sizes.empty() || std::ssize(sizes) > max_rank) return {};
  return Shape{sizes};
}

std::optional<Case> parse_scan(const Words& all_words) {
  Words words = all_words;
  const bool exclusive = take_flag(words, "exclusive");
  const std::optional<Shape> shape = parse_array(words);
  if (!shape) return {};
  const std::optional<int> axis = parse_axis(words.back(), *shape);
  if (words.size() != (axis ? 3 : 2)) return {};
  return scan_case({parse_type(words[0]), *shape, {exclusive, axis}});
}

std::optional<Case> parse_sort(const Words& all_words) {
  Words words = all_words;
  const bool gives_indices = take_flag(words, "indices");
  const bool descending = take_flag(words, "descending");
  const std::optional<Shape> shape = parse_array(words);
  if (!shape || words.size() != 2) return {};
  return sort_case({parse_type(words[0]), *shape, descending, gives_indices});
}

std::optional<Case> parse_random(const Words& words) {
  const Words names{"bits", "integers", "uniform", "normal"};  // In the order of Distribution.
  if (words.size() != 3 || !is_one_of(words[0], names)) return {};
  const auto distribution = static_cast<Distribution>(std::ranges::find(names, words[0]) - names.begin());
  const Words types = distribution < Distribution::uniform
                          ? Words{"u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"}
                          : Words{"f32", "f64"};
  const std::optional<std::int64_t> count = number_after("", words[2]);
  if (!is_one_of(words[1], types) || !count) return {};
  return random_case({distribution, parse_type(words[1]), *count});
}

std::optional<Case> parse_elementwise(const Words& all_words) {
  using Last = ElementwiseCase::Last;
  Words words(all_words.begin() + 1, all_words.end());
  const Last last = take_flag(words, "row")          ? Last::row
                    : take_flag(words, "transposed") ? Last::transposed
                                                     : Last::dense;
  const std::optional<Shape> shape =
      parse_array(words, {"u8", "i32", "i64", "f16", "bf16", "f32", "f64", "c32", "c64"});
  if (!shape || words.size() != 2 || (last == Last::transposed && shape->rank() != 2)) return {};
  const ElementwiseCase spec{parse_elementwise_op(all_words[0]), parse_type(words[0]), *shape, last};
  if (spec.op == ElementwiseOp::where || (is_integer(spec.type) && !reference::keeps_integers(spec.op)))
    return {};
  if (is_complex(spec.type) && !reference::takes_complex(spec.op)) return {};
  return elementwise_case(spec);
}

std::optional<Case> parse_histogram(const Words& all_words) {
  Words words = all_words;
  const bool is_constant = take_flag(words, "constant");
  const std::optional<Shape> shape = parse_array(words, {"u8", "u16", "i32", "f32", "f64"});
  const std::optional<std::int64_t> bins = words.size() == 3 ? number_after("bins", words[2]) : 256;
  if (!shape || shape->rank() != 1 || words.size() > 3 || !bins) return {};
  return histogram_case({parse_type(words[0]), shape->size(), *bins, is_constant});
}

std::optional<Case> parse_take(const Words& words) {
  const std::optional<Shape> shape = parse_array(words, {"u8", "i32", "i64", "f16", "f32", "f64"});
  if (!shape || words.size() != 2) return {};
  return take_case(parse_type(words[0]), *shape);
}

std::optional<Case> parse_sparse(const Words& words) {
  if (words.size() != 4 && words.size() != 5) return {};
  const std::string_view job = words[0];
  const std::string_view type = words.end()[-3];
  SparseCase spec{.vectors = number_after("spmm", job).value_or(1)};
  if (is_one_of(job, {"cg", "bicgstab"})) {
    spec.job = SparseCase::Job::solve;
    spec.solver = {parse_solve_method(job),
                   words.size() == 5 ? parse_preconditioning(words[1]) : Preconditioning::none};
  } else if (words.size() == 5 || (spec.vectors == 1 && !is_one_of(job, {"spmv", "trsv"}))) {
    return {};
  }
  if (job == "trsv") spec.job = SparseCase::Job::triangle;
  const std::optional<std::int64_t> size = number_after("", words.back());
  const std::optional<SparseSource> source =
      size ? built_in_matrix(words.end()[-2], *size, job == "trsv") : std::nullopt;
  if (!source || !is_one_of(type, {"f32", "f64"})) return {};
  spec.type = parse_type(type);
  return sparse_case(spec, *source);
}

constexpr std::string_view sparse_forms =
    "JOB-TYPE-MATRIX-N, with JOB spmv, spmmCOUNT, trsv, or cg or bicgstab and then [-jacobi|-ic0|-ilu0]; "
    "TYPE f32 or f64; and MATRIX laplace2d, laplace3d, convection2d, convection3d or powerlaw";

struct Family {
  std::string_view kernel;
  std::optional<Case> (*parse)(const Words&);
  std::string_view forms;
  Defaults defaults;
  KernelSet least_set = KernelSet::large;
};

constexpr std::array families{
    Family{"matmul",
           parse_matmul,
           "TYPE-SIDE or TYPE-MxNxK, then [-batchCOUNT][-tn|-nt|-tt], with TYPE f16, bf16, tf32, f32 or f64",
           {"f32", "TYPE-4096", "TYPE-N", "32..4096"},
           KernelSet::main},
    Family{"reduce",
           parse_reduce,
           "OP-TYPE-N[xN]...[-axisAXIS][-offsetCOUNT], with OP sum, min, max, mean, var, argmin, argmax, "
           "norm or dot, and TYPE u8, i32, i64, f16, bf16, f32 or f64, or c32 or c64 for sum, mean and dot",
           {"f32", "sum-TYPE-2^27", "sum-TYPE-N", "2^11..2^27:4"},
           KernelSet::main},
    Family{"fft",
           parse_fft,
           "TYPE-N[xN[xN]] or filter-c32-N, then [-batchCOUNT], with TYPE c32, c64, r32 or r64",
           {"c32", "TYPE-1024-batch32768", "TYPE-N", "2^8..2^22:4"},
           KernelSet::main},
    Family{"convolve",
           parse_convolve,
           "TYPE[xCHANNELS]-FILTER-IMAGE[-offsetCOUNT], with TYPE u8, u16, f32 or f64, FILTER ROWSxCOLUMNS "
           "or separableSIDE, and IMAGE SIDE or WIDTHxHEIGHT",
           {"f32", "TYPE-7x7-8192", "TYPE-7x7-N", "64..8192"},
           KernelSet::main},
    Family{"scan",
           parse_scan,
           "TYPE-N[xN]...[-axisAXIS][-exclusive], with TYPE u32, i32, u64, i64, f32 or f64",
           {"f32", "TYPE-2^26", "TYPE-N", "2^10..2^26:4"}},
    Family{"sort",
           parse_sort,
           "TYPE-N[xN]...[-descending][-indices], with TYPE u32, i32, u64, i64, f32 or f64",
           {"u32", "TYPE-2^25", "TYPE-N", "2^9..2^25:4"}},
    Family{"random",
           parse_random,
           "uniform-TYPE-N or normal-TYPE-N, with TYPE f32 or f64; or bits-TYPE-N or integers-TYPE-N, with "
           "an integer TYPE",
           {"f32", "uniform-TYPE-2^27", "uniform-TYPE-N", "2^11..2^27:4"}},
    Family{"spmv",
           parse_sparse,
           sparse_forms,
           {"f32", "spmv-TYPE-laplace2d-2048", "spmv-TYPE-laplace2d-N", "16..2048", "sparse"}},
    Family{"solve",
           parse_sparse,
           sparse_forms,
           {"f32", "cg-TYPE-laplace3d-64", "cg-TYPE-laplace3d-N", "16..128", "sparse"}},
    Family{"sparse",
           parse_sparse,
           sparse_forms,
           {"f32", "spmv-TYPE-laplace2d-2048", "spmv-TYPE-laplace2d-N", "16..2048"},
           KernelSet::all},
    Family{"elementwise",
           parse_elementwise,
           "OP-TYPE-N[xN]...[-row|-transposed], with TYPE u8, i32, i64, f16, bf16, f32, f64, c32 or c64, and "
           "any OP but where that gives that TYPE or a truth",
           {"f32", "add-TYPE-2^26", "add-TYPE-N", "2^10..2^26:4"},
           KernelSet::all},
    Family{"histogram",
           parse_histogram,
           "TYPE-N[-binsCOUNT][-constant], with TYPE u8, u16, i32, f32 or f64",
           {"u8", "TYPE-2^27", "TYPE-N", "2^11..2^27:4"},
           KernelSet::all},
    Family{"take",
           parse_take,
           "TYPE-N[xN]..., with TYPE u8, i32, i64, f16, f32 or f64",
           {"f32", "TYPE-2^20x64", "TYPE-Nx64", "2^4..2^20:4"},
           KernelSet::all},
};

const Family& family_of(std::string_view kernel) {
  Words names;
  for (const Family& family : families) {
    if (family.kernel == kernel) return family;
    names.push_back(family.kernel);
  }
  throw Error{ErrorCode::invalid_argument,
              fmt::format("there is no kernel '{}'; choose from {}", kernel, fmt::join(names, ", "))};
}

Case make_case(const Family& family, std::string_view name) {
  std::optional<Case> parsed = family.parse(split(name, '-'));
  if (!parsed) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("{} has no case '{}'; write {}", family.kernel, name, family.forms)};
  }
  parsed->kernel = family.defaults.filed_under.empty() ? family.kernel : family.defaults.filed_under;
  parsed->name = name;
  return *parsed;
}

}  // namespace

Case parse_case(std::string_view full_name) {
  const std::size_t slash = full_name.find('/');
  const std::string_view name = slash == std::string_view::npos ? "" : full_name.substr(slash + 1);
  return make_case(family_of(full_name.substr(0, slash)), name);
}

std::vector<std::int64_t> parse_size_list(std::string_view list) {
  Sizes sizes;
  for (const std::string_view item : split(list, ',')) {
    const std::size_t dots = item.find("..");
    const Words ends = split(item.substr(dots == std::string_view::npos ? 0 : dots + 2), ':');
    const auto first = number_after("", item.substr(0, dots));
    const auto last = number_after("", ends[0]);
    const auto factor = ends.size() == 2 ? number_after("", ends[1]) : 2;
    if (!first || !last || !factor || *first > *last || *factor < 2 || ends.size() > 2) {
      throw Error{ErrorCode::invalid_argument,
                  fmt::format("'{}' is not a size such as 1000 or 2^20, nor a rising range such as 64..4096 "
                              "or 64..4096:4",
                              item)};
    }
    for (std::int64_t size = *first; size<*last; size = size> * last / *factor ? *last : size * *factor) {
      sizes.push_back(size);
    }
    sizes.push_back(*last);
  }
  return sizes;
}

std::vector<std::string_view> kernel_names(KernelSet set) {
  Words names;
  for (const Family& family : families) {
    if (family.least_set <= set) names.push_back(family.kernel);
  }
  return names;
}

Defaults defaults_of(std::string_view kernel) { return family_of(kernel).defaults; }

}  // namespace troika::compare
