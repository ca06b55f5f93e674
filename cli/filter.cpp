#include "cli/filter.hpp"

#include <unistd.h>

#include "cli/input.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

Filter read_filter(const ConvolveArguments& arguments) {
  const std::string& path = arguments.filter;
  io::Contents contents = read_input(arguments, path);
  io::HostArray& weights = contents.array;
  if (contents.format == io::Format::text && weights.shape().rank() == 1)
    weights.reshape({weights.shape()[0], 1});
  if (is_complex(weights.type()) || weights.shape().rank() != 2) {
    refuse("'" + path + "' holds " + std::string{name_of(weights.type())} + " of shape " +
           to_string(weights.shape()) + ", but a filter is real, of shape (rows, columns)");
  }
  // A Filter is made on the host, so the CPU converts its weights whichever device is to use them.
  const Queue host{open_device("cpu")};
  return {host.download<double>(upload(host, weights, Type::f64)), weights.shape()};
}

}  // namespace

Filter parse_filter(const ConvolveArguments& arguments) {
  const std::string& text = arguments.filter;
  const std::string value = text.substr(text.find(':') + 1);
  if (text.starts_with("gaussian:"))
    return Filter::gaussian(parse_number<double>("a Gaussian's sigma", value));
  if (text.starts_with("box:")) return Filter::box(parse_number<std::int64_t>("a box's side", value));
  if (text == "sobel-x") return Filter::sobel_x();
  if (text == "sobel-y") return Filter::sobel_y();
  if (text == "laplacian") return Filter::laplacian();
  if (text == "sharpen") return Filter::sharpen();
  if (::access(text.c_str(), F_OK) != 0) {
    refuse("--filter '" + text +
           "' is not a file, nor gaussian:SIGMA, box:N, sobel-x, sobel-y, laplacian or sharpen");
  }
  return read_filter(arguments);
}

}  // namespace troika::cli
