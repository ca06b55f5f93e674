#include <opencv2/imgproc.hpp>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

int depth_of(Type type) {
  switch (type) {
    case Type::u8: return CV_8U;
    case Type::u16: return CV_16U;
    case Type::f32: return CV_32F;
    default: return CV_64F;
  }
}

cv::Mat view_of(const Array& array) {
  const ImageLayout layout{array};
  return {layout.height, layout.width, CV_MAKETYPE(depth_of(array.type()), layout.channels),
          host_data<void>(array), static_cast<std::size_t>(layout.pitch)};
}

/// Filters a range of rows. OpenCV reads a region's surroundings from the image that it is part of.
auto row_filter(const Operands& operands) {
  const Array& given = operands.inputs[1];
  const bool is_separable = given.rank() == 1;
  cv::Mat weights;  // OpenCV correlates, so it gets them flipped.
  cv::flip(view_of(is_separable ? given.reshaped({1, given.size()}) : given), weights, -1);
  if (operands.output.type() == Type::f64) weights.convertTo(weights, CV_64F);
  const cv::Point anchor{(weights.cols - 1) / 2, (to_int(given.shape()[0]) - 1) / 2};
  return [=, image = view_of(operands.inputs[0]), output = view_of(operands.output)](const cv::Range& rows) {
    const cv::Mat from = image.rowRange(rows);
    const cv::Mat to = output.rowRange(rows);
    if (is_separable) {
      cv::sepFilter2D(from, to, to.depth(), weights, weights, anchor, 0, cv::BORDER_REPLICATE);
    } else {
      cv::filter2D(from, to, to.depth(), weights, anchor, 0, cv::BORDER_REPLICATE);
    }
  };
}

/// One plain call, which uses one thread.
Call prepare_serial(const Queue& /*queue*/, const Operands& operands) {
  return [filter = row_filter(operands)] { filter(cv::Range::all()); };
}

Call prepare_best(const Queue& queue, const Operands& operands) {
  const Call in_stripes = [filter = row_filter(operands), rows = to_int(operands.output.shape()[0])] {
    cv::parallel_for_(cv::Range{0, rows}, filter, cv::getNumThreads());
  };
  return fastest(queue, {prepare_serial(queue, operands), in_stripes});
}

std::string describe() { return cv::getVersionString(); }

bool takes(const compare::Case& subject) {
  return subject.output_shape.rank() == 2 || subject.output_shape[2] <= CV_CN_MAX;
}

constexpr double stray_levels = 2;  // Smooth weights may be rounded to 8 bits.

const Registration best{
    Peer{"convolve", "opencv", Backend::cpu, prepare_best, describe, takes, stray_levels}};
const Registration serial{
    Peer{"convolve", "opencv-serial", Backend::cpu, prepare_serial, nullptr, takes, stray_levels}};

}  // namespace
}  // namespace troika::bench
