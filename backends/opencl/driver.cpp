#include "backends/opencl/driver.hpp"

#include "core/fail.hpp"

namespace troika::backend::opencl {
namespace {

Driver load() {
  const detail::SharedLibrary library{{"libOpenCL.so.1", "libOpenCL.so"}, "no OpenCL loader is installed"};
  Driver table;
  TROIKA_OPENCL_FUNCTIONS(TROIKA_BIND_FUNCTION)
  return table;
}

struct Meaning {
  ErrorCode code;
  std::string name;
};

/// The statuses that a checked call can still meet.
Meaning meaning_of(cl_int status) {
#define TROIKA_STATUS(name, code)            \
  case name: return { ErrorCode::code, #name \
    }
  switch (status) {
    TROIKA_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE, out_of_memory);
    TROIKA_STATUS(CL_OUT_OF_HOST_MEMORY, out_of_memory);
    TROIKA_STATUS(CL_INVALID_BUFFER_SIZE, out_of_memory);
    TROIKA_STATUS(CL_OUT_OF_RESOURCES, driver_failed);
    TROIKA_STATUS(CL_DEVICE_NOT_AVAILABLE, unavailable);
    TROIKA_STATUS(CL_COMPILER_NOT_AVAILABLE, unavailable);
    TROIKA_STATUS(CL_BUILD_PROGRAM_FAILURE, compile_failed);
    TROIKA_STATUS(CL_INVALID_BUILD_OPTIONS, compile_failed);
    TROIKA_STATUS(CL_INVALID_BINARY, compile_failed);
    TROIKA_STATUS(CL_INVALID_VALUE, invalid_argument);
    TROIKA_STATUS(CL_INVALID_DEVICE, invalid_argument);
    TROIKA_STATUS(CL_INVALID_CONTEXT, invalid_argument);
    TROIKA_STATUS(CL_INVALID_COMMAND_QUEUE, invalid_argument);
    TROIKA_STATUS(CL_INVALID_MEM_OBJECT, invalid_argument);
    TROIKA_STATUS(CL_INVALID_ARG_VALUE, invalid_argument);
    TROIKA_STATUS(CL_INVALID_KERNEL_ARGS, invalid_argument);
    TROIKA_STATUS(CL_INVALID_WORK_GROUP_SIZE, invalid_argument);
    TROIKA_STATUS(CL_INVALID_GLOBAL_WORK_SIZE, invalid_argument);
    TROIKA_STATUS(CL_INVALID_OPERATION, driver_failed);
    TROIKA_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, driver_failed);
    default: return {ErrorCode::driver_failed, fmt::format("status {}", status)};
  }
#undef TROIKA_STATUS
}

}  // namespace

const Driver& driver() {
  static Driver table = load();  // Not const, since the tests swap in functions that fail.
  return table;
}

void throw_error(cl_int status, std::string_view doing) {
  const Meaning meaning = meaning_of(status);
  fail(meaning.code, "OpenCL failed while {}: {}", doing, meaning.name);
}

void check_work(cl_int status) {
  if (status < 0)
    fail(ErrorCode::device_lost, "OpenCL failed while running queued work: {}", meaning_of(status).name);
}

}  // namespace troika::backend::opencl
