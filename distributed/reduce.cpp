// A group shares the lines of a reduction. Where they are few or lie across memory, it reduces blocks of each
// line instead, and the host merges those results. A block's length is a power of two, which keeps the tree
// of a reproducible sum.
#include <fmt/format.h>

#include <bit>
#include <numeric>

#include "distributed/sharing.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "troika/copy.hpp"
#include "troika/elementwise.hpp"

namespace troika {
namespace distributed {
namespace {

/// A chunk of lines that lie across memory is worth cutting if it has rows of these many bytes.
constexpr std::size_t least_row_bytes = 1024;
/// A chunk holds up to this many blocks, so that chunks can shrink toward the end.
constexpr std::size_t chunk_blocks = 8;

struct Reduction {
  std::vector<Array> inputs;  ///< Two for a dot product.
  Array output;               ///< It keeps the axis, with extent 1.
  ReduceOptions options;
  bool conjugate = false;

  [[nodiscard]] int axis() const { return *options.axis; }
  [[nodiscard]] const Shape& shape() const { return inputs[0].shape(); }
  [[nodiscard]] std::int64_t length() const { return shape()[axis()]; }
  [[nodiscard]] std::size_t bytes() const { return inputs.size() * inputs[0].size_bytes(); }
  [[nodiscard]] bool finds_index() const {
    return options.op == ReduceOp::argmin || options.op == ReduceOp::argmax;
  }

  [[nodiscard]] Work work() const {
    const Type type = inputs[0].type();
    return inputs.size() == 2 ? dot_work(type, shape(), axis())
                              : reduce_work(options.op, type, shape(), axis());
  }

  /// Whether merging blocks gives the bits that the reproducible mode promises, if it is asked for.
  [[nodiscard]] bool may_merge() const {
    const ReduceOp op = options.op;
    const bool has_own_order = op == ReduceOp::mean || op == ReduceOp::variance || op == ReduceOp::norm ||
                               (inputs.size() == 2 && is_complex(output.type()));
    return !options.reproducible || !has_own_order;
  }

  void apply(const Queue& queue, std::span<const Array> in, const Array& out, ReduceOp op,
             int ddof = 0) const {
    if (in.size() == 2) return dot(queue, in[0], in[1], out, {axis(), conjugate, options.reproducible});
    reduce(queue, in[0], out, {op, axis(), ddof, options.reproducible});
  }
};

std::vector<Array> parts(std::span<const Array> arrays, int axis, Range range) {
  std::vector<Array> cut;
  for (const Array& array : arrays) cut.push_back(part(array, axis, range));
  return cut;
}

/// Without a kept axis, one device takes it all.
void share_lines(Sharing& sharing, const Reduction& reduction, std::optional<int> kept) {
  const auto run = [&](const Queue& queue, auto in, auto out) {
    reduction.apply(queue, in, out[0], reduction.options.op, reduction.options.ddof);
  };
  sharing.run({reduction.work(), kept ? reduction.shape()[*kept] : 1,
               reduction.bytes() + reduction.output.size_bytes(), [&](Range range) {
                 if (!kept) return Chunk{reduction.inputs, {reduction.output}, run};
                 return Chunk{
                     parts(reduction.inputs, *kept, range), {part(reduction.output, *kept, range)}, run};
               }});
}

/// The blocks' results of one or two operations, and how they make the whole's.
class Blocks {
 public:
  Blocks(const Queue& host, const Reduction& reduction, std::int64_t length)
      : host_{host},
        whole_{reduction},
        length_{length},
        count_{kernels::divide_up(reduction.length(), length)} {
    const ReduceOp op = whole_.options.op;
    const Type type = whole_.output.type();
    const bool is_half_sum =
        !is_integer(type) && size_of(type) == 2 && op != ReduceOp::min && op != ReduceOp::max;
    keep(op, is_half_sum ? Type::f32 : type);
    if (op == ReduceOp::variance) keep(ReduceOp::mean, results_[0].type());
    if (whole_.finds_index())
      keep(op == ReduceOp::argmin ? ReduceOp::min : ReduceOp::max, whole_.inputs[0].type());
  }

  [[nodiscard]] std::int64_t count() const { return count_; }

  [[nodiscard]] Chunk cut(Range blocks) const {
    const Range values{blocks.begin * length_, std::min(blocks.end * length_, whole_.length())};
    const auto run = [this, blocks, values](const Queue& queue, auto in, auto out) {
      for (std::int64_t i = 0; i < blocks.size(); ++i) {
        const auto block = parts(in, axis(), {i * length_, std::min((i + 1) * length_, values.size())});
        for (std::size_t k = 0; k < ops_.size(); ++k)
          whole_.apply(queue, block, part(out[k], axis(), {i, i + 1}), ops_[k]);
      }
    };
    return {parts(whole_.inputs, axis(), values), parts(results_, axis(), blocks), run};
  }

  [[nodiscard]] Array merged() const {
    if (whole_.finds_index()) return merged_index();
    if (ops_[0] == ReduceOp::mean) return weighted_mean(results_[0]);
    return ops_[0] == ReduceOp::variance ? merged_variance() : reduced(results_[0], ops_[0]);
  }

 private:
  [[nodiscard]] int axis() const { return whole_.axis(); }

  void keep(ReduceOp op, Type type) {
    ops_.push_back(op);
    results_.emplace_back(host_.device(), type, with_extent(whole_.shape(), axis(), count_));
  }

  [[nodiscard]] Array reduced(const Array& values, ReduceOp op) const {
    Array result{host_.device(), reduce_type(values.type(), op), whole_.output.shape()};
    reduce(host_, values, result, {op, axis(), 0, whole_.options.reproducible});
    return result;
  }

  /// One value for each block, to broadcast against their results.
  [[nodiscard]] Array along_blocks(ConstHostSpan values) const {
    const std::vector<std::int64_t> ones(whole_.shape().rank(), 1);
    return host_.upload(values, with_extent(Shape{ones}, axis(), count_));
  }

  [[nodiscard]] Array weighted_mean(const Array& values) const {
    const auto total = static_cast<double>(whole_.length());
    std::vector<double> weights(count_, static_cast<double>(length_) / total);
    weights.back() = static_cast<double>(whole_.length() - (count_ - 1) * length_) / total;
    const Array terms{host_.device(), is_complex(values.type()) ? Type::c64 : Type::f64, values.shape()};
    multiply(host_, values, along_blocks(weights), terms);
    return reduced(terms, ReduceOp::sum);
  }

  /// Measured from the first block's mean, so that equal values have a variance of exactly 0.
  [[nodiscard]] Array merged_variance() const {
    const Array terms{host_.device(), Type::f64, results_[0].shape()};
    subtract(host_, results_[1], part(results_[1], axis(), {0, 1}), terms);
    subtract(host_, terms, weighted_mean(terms), terms);
    fma(host_, terms, terms, results_[0], terms);
    Array variance = weighted_mean(terms);
    const auto total = static_cast<double>(whole_.length());
    multiply(host_, variance, total / std::max(total - whole_.options.ddof, 0.0), variance);
    return variance;
  }

  [[nodiscard]] Array merged_index() const {
    std::vector<std::int64_t> numbers(count_);
    std::iota(numbers.begin(), numbers.end(), 0);
    Array winner = reduced(results_[1], ops_[0]);
    const Array offsets{host_.device(), Type::i64, results_[0].shape()};
    equal(host_, along_blocks(numbers), winner, offsets);
    multiply(host_, offsets, results_[0], offsets);
    fma(host_, winner, length_, reduced(offsets, ReduceOp::sum), winner);
    return winner;
  }

  const Queue& host_;
  const Reduction& whole_;
  std::int64_t length_;
  std::int64_t count_;
  std::vector<ReduceOp> ops_;
  std::vector<Array> results_;
};

void share(Sharing& sharing, const Reduction& reduction) {
  const Strides& strides = reduction.inputs[0].strides();
  std::optional<int> kept;
  for (const int axis : memory_order(reduction.inputs[0])) {
    if (!kept && axis != reduction.axis() && reduction.shape()[axis] > 1) kept = axis;
  }
  const std::size_t room = sharing.chunk_bytes();
  const std::size_t row_bytes = reduction.bytes() / reduction.length();
  const bool by_lines =
      !reduction.may_merge() || (kept && (std::abs(strides[*kept]) > std::abs(strides[reduction.axis()]) ||
                                          reduction.length() * least_row_bytes <= room));
  // Short blocks would leave the host nearly as much to do as there was.
  const bool is_too_wide = by_lines ? kept && reduction.bytes() / reduction.shape()[*kept] > room
                                    : kept && row_bytes * chunk_blocks * 64 > room;
  if (is_too_wide) {
    const std::int64_t extent = reduction.shape()[*kept];
    for (const Range half : {Range{0, extent / 2}, Range{extent / 2, extent}}) {
      share(sharing, {parts(reduction.inputs, *kept, half), part(reduction.output, *kept, half),
                      reduction.options, reduction.conjugate});
    }
    return;
  }
  if (by_lines) return share_lines(sharing, reduction, kept);
  const Blocks blocks{
      sharing.host(), reduction,
      static_cast<std::int64_t>(std::bit_floor(std::max<std::size_t>(room / chunk_blocks / row_bytes, 1)))};
  sharing.run(
      {reduction.work(), blocks.count(), reduction.bytes(), [&](Range range) { return blocks.cut(range); }});
  copy(sharing.host(), blocks.merged(), reduction.output);
}

/// All axes as one. Only an index or a reproducible sum depends on their order.
void flatten(const Queue& host, Reduction& reduction) {
  const std::vector<int> order = memory_order(reduction.inputs[0]);
  for (Array& input : reduction.inputs) {
    if (!reduction.finds_index() && !reduction.options.reproducible) input = input.permuted(order);
    if (input.rank() != 1) input = kernels::contiguous(host, input).reshaped({input.size()});
  }
  reduction.output = reduction.output.reshaped({1});
  reduction.options.axis = 0;
}

GroupReport run(Sharing& sharing, Reduction reduction) {
  const Array& output = reduction.output;
  const std::optional<int> axis = reduction.options.axis;
  const Shape shape = reduction.shape();
  Shape result = reduce_shape(shape, axis);
  const int counted = axis ? (*axis + shape.rank()) % shape.rank() : 0;
  if (axis && output.rank() == shape.rank()) result = with_extent(shape, counted, 1);
  sharing.output("output", output, !axis && output.size() == 1 ? output.shape() : result);

  // The host refuses what any device would, on one value of each array, and takes a job of no values.
  const auto sample = [&](const Array& array) { return Array{sharing.host().device(), array.type(), {1}}; };
  const bool is_empty = shape.size() == 0;
  const Array first = is_empty ? reduction.inputs[0] : sample(reduction.inputs[0]);
  const Array target = is_empty ? output : sample(output);
  ReduceOptions options = reduction.options;
  if (!is_empty) options.axis.reset();
  if (reduction.inputs.size() == 2) {
    dot(sharing.host(), first, is_empty ? reduction.inputs[1] : sample(reduction.inputs[1]), target,
        {options.axis});
  } else {
    reduce(sharing.host(), first, target, options);
  }
  if (is_empty) return sharing.finish();

  if (axis) {
    reduction.options.axis = counted;
    reduction.output = output.reshaped(with_extent(shape, counted, 1));
  } else {
    flatten(sharing.host(), reduction);
  }
  share(sharing, reduction);
  return sharing.finish();
}

}  // namespace
}  // namespace distributed

GroupReport reduce(const DeviceGroup& group, const Array& input, const Array& output,
                   const ReduceOptions& options) {
  distributed::Sharing sharing{"reduce", group};
  sharing.input("input", input);
  return distributed::run(sharing, {{input}, output, options});
}

GroupReport dot(const DeviceGroup& group, const Array& a, const Array& b, const Array& output,
                const DotOptions& options) {
  distributed::Sharing sharing{"dot", group};
  sharing.input("a", a);
  sharing.input("b", b);
  sharing.check().has_shape("b", b, a.shape());
  return distributed::run(
      sharing,
      {{a, b}, output, {.axis = options.axis, .reproducible = options.reproducible}, options.conjugate});
}

}  // namespace troika
