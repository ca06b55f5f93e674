find_package(GTest REQUIRED)
if(TROIKA_PYTHON)
  get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/bindings/python DEFINITION Python_EXECUTABLE)
endif()

# One suite. Each folder below adds its sources to it.
add_executable(troika-tests support/devices.cpp support/guarded.cpp support/placed.cpp)
troika_target_options(troika-tests)
# Optimising the tests' own code would double the build's time and save little of theirs.
target_compile_options(troika-tests PRIVATE -O0)
target_link_libraries(troika-tests PRIVATE troika::troika troika_reference fmt::fmt hwy::hwy
  GTest::gmock GTest::gtest_main)

add_subdirectory(distributed)
add_subdirectory(kernels)
add_subdirectory(reproducible)
add_subdirectory(runtime)
if(NOT TROIKA_TEST_LIBRARY_ONLY)
  add_subdirectory(bench)
  add_subdirectory(model)
  add_subdirectory(io)
  add_subdirectory(cli)
  add_subdirectory(c)
  add_subdirectory(tune)
  add_subdirectory(probe)
  add_subdirectory(examples)
  add_subdirectory(packaging)
  if(TROIKA_PYTHON)
    add_subdirectory(docs)
  endif()
  if(TROIKA_FORTRAN)
    add_subdirectory(fortran)
  endif()
endif()

add_test(NAME suite COMMAND troika-tests)

# The GPU-shaped OpenCL kernels, on whatever OpenCL device there is, within the least limits of any vendor.
# On a CPU, large arrays would take them too long.
add_test(NAME opencl-gpu-shaped COMMAND troika-tests
  --gtest_filter=Convolve*.*/opencl*:Copy.*/opencl*:Elementwise*.*/opencl*:Fft*.*/opencl*:Histogram.*/opencl*:Matmul*.*/opencl*:Probe.*/opencl*:Random*.*/opencl*:Reduce*.*/opencl*:Reproducible*.*/opencl*:Scan*.*/opencl*:Solve.*/opencl*:Sort*.*/opencl*:Spmv.*/opencl*:Take.*/opencl*:Triangular.*/opencl*:-Convolve*Large*:Elementwise*Large*:Fft*Large*:Random*Large*:Reproducible*Large*:Scan*Large*:Sort*Large*)

# PoCL's signal handler would hide an integer division by zero anywhere in the process.
set(environment TROIKA_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/program-cache POCL_SIGFPE_HANDLER=0)
set_tests_properties(suite PROPERTIES ENVIRONMENT "${environment}")
# PoCL would compile each kernel again for each size of work-group.
set_tests_properties(opencl-gpu-shaped PROPERTIES
  ENVIRONMENT "${environment};TROIKA_OPENCL_KIND=gpu;TROIKA_OPENCL_LIMITS=low;POCL_WORK_GROUP_SPECIALIZATION=0")

if(NOT BUILD_SHARED_LIBS)
  foreach(kind gpu cpu)
    add_test(NAME oclgrind-${kind}-shaped COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kernels/oclgrind.sh $<TARGET_FILE:troika-tests>)
    set_tests_properties(oclgrind-${kind}-shaped PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT TROIKA_OPENCL_KIND=${kind})
  endforeach()
endif()

add_test(NAME opencl-without-f64 COMMAND troika-tests --gtest_filter=WithoutF64.*)
set_tests_properties(opencl-without-f64 PROPERTIES ENVIRONMENT "${environment};TROIKA_OPENCL_F64=off")

add_test(NAME opencl-least-gpu COMMAND troika-tests --gtest_filter=Portable.*)
set_tests_properties(opencl-least-gpu PROPERTIES ENVIRONMENT
  "${environment};TROIKA_OPENCL_KIND=gpu;TROIKA_OPENCL_LIMITS=low;TROIKA_OPENCL_F64=off;POCL_WORK_GROUP_SPECIALIZATION=0")

foreach(feature fma denormals)
  string(TOUPPER ${feature} variable)
  add_test(NAME opencl-without-${feature} COMMAND troika-tests --gtest_filter=LesserDevice.*:CLesserDevice.*)
  set_tests_properties(opencl-without-${feature} PROPERTIES ENVIRONMENT "${environment};TROIKA_OPENCL_${variable}=off")
endforeach()

if(TROIKA_PYTHON)
  add_test(NAME python COMMAND ${python} -B -m pytest --quiet WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES ENVIRONMENT "${environment};PYTHONPATH=${CMAKE_BINARY_DIR}/python")
endif()

# These watch queues overlap and threads wake, which a busy machine would delay.
set_tests_properties(suite opencl-gpu-shaped PROPERTIES RUN_SERIAL ON)
