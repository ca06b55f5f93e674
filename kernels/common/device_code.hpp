#pragma once

namespace troika::kernels {

/// A file that the build embedded: a fatbin for a .cu file, the text of a .cl or .cuh file.
struct DeviceCode {
  const char* name;
  const char* begin;
  const char* end;
};

}  // namespace troika::kernels
