#include "troika/copy.hpp"

namespace troika {

void copy(const Queue& /*queue*/, const Array& /*source*/, const Array& /*target*/) {
  throw Error{ErrorCode::unsupported, "copy: not written yet"};
}

void fill(const Queue& /*queue*/, Scalar /*value*/, const Array& /*target*/) {
  throw Error{ErrorCode::unsupported, "fill: not written yet"};
}

}  // namespace troika
