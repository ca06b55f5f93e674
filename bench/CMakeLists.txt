add_subdirectory(compare)
add_subdirectory(tune)

if(NOT TROIKA_BUILD_BENCHMARKS)
  return()
endif()

find_package(benchmark 1.7 REQUIRED)

add_executable(troika-bench accuracy.cpp crossover.cpp first_call.cpp group.cpp kernels.cpp main.cpp peer.cpp
  phase_correlation.cpp runtime.cpp suite.cpp sweep.cpp timing.cpp untuned.cpp)
troika_target_options(troika-bench)
target_link_libraries(troika-bench PRIVATE troika_compare benchmark::benchmark fmt::fmt)

file(READ empty.cu empty_cuda)
file(READ empty.cl empty_opencl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS empty.cu empty.cl)
configure_file(empty_source.hpp.in ${PROJECT_BINARY_DIR}/generated/bench/empty_source.hpp @ONLY)
target_include_directories(troika-bench PRIVATE ${PROJECT_BINARY_DIR}/generated)

include(peers/Peers.cmake)
