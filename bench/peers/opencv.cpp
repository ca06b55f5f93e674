#include <opencv2/imgproc.hpp>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

cv::Mat view_of(const Array& array) {
  return {to_int(array.shape()[0]), to_int(array.shape()[1]), CV_32F, host_data(array)};
}

/// Filters a range of rows. OpenCV reads a region's surroundings from the image that it is part of.
auto row_filter(const Operands& operands) {
  cv::Mat weights;  // filter2D correlates, so it gets them flipped.
  cv::flip(view_of(operands.inputs[1]), weights, -1);
  const cv::Point anchor{(weights.cols - 1) / 2, (weights.rows - 1) / 2};
  return [=, image = view_of(operands.inputs[0]), output = view_of(operands.output)](const cv::Range& rows) {
    cv::filter2D(image.rowRange(rows), output.rowRange(rows), CV_32F, weights, anchor, 0,
                 cv::BORDER_REPLICATE);
  };
}

/// One plain call of filter2D, which uses one thread.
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

const Registration best{Peer{"convolve", "opencv", Backend::cpu, prepare_best, describe}};
const Registration serial{Peer{"convolve", "opencv-serial", Backend::cpu, prepare_serial}};

}  // namespace
}  // namespace troika::bench
