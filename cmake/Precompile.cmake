# Parsing the standard library takes most of the time of most files, so the larger targets do it once.
# Only system headers go here: scripts/lint does not look into them.
set(standard_headers <algorithm> <array> <chrono> <cmath> <complex> <filesystem> <functional> <map> <memory>
  <mutex> <numeric> <optional> <ranges> <span> <string> <vector>)

function(_troika_precompile target)
  if(NOT TARGET ${target})
    return()
  endif()
  target_precompile_headers(${target} PRIVATE ${standard_headers} ${ARGN})
  # A file with options of its own cannot share the header, and one that only embeds a kernel has no use for it.
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    get_source_file_property(options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(options OR source MATCHES "/generated/embedded/")
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

foreach(target troika troika_compare troika_io troika_mpi troika-cli)
  _troika_precompile(${target} <fmt/format.h>)
endforeach()
_troika_precompile(troika_python <fmt/format.h> <nanobind/nanobind.h>)
_troika_precompile(troika-bench <fmt/format.h> <benchmark/benchmark.h>)
_troika_precompile(troika_runtime_tests <random> <thread> <gtest/gtest.h>)
_troika_precompile(troika-tests <random> <thread> <fmt/format.h> <gmock/gmock.h>)
