find_package(TBB REQUIRED)
find_package(nlohmann_json REQUIRED)

# Objects of their own, so that the sanitizers' builds can link them without the rest of the suite.
add_library(troika_runtime_tests OBJECT
  support/child.cpp support/embedded.cpp support/fixture.cpp support/gate.cpp support/operations.cpp
  support/samples.cpp ${PROJECT_SOURCE_DIR}/bench/untuned.cpp
  array_test.cpp cpu_test.cpp device_test.cpp event_test.cpp failure_test.cpp graph_test.cpp launch_test.cpp
  lifetime_test.cpp locale_test.cpp memory_test.cpp opencl_test.cpp program_cache_test.cpp program_test.cpp
  soak_test.cpp tensor_map_test.cpp thread_test.cpp trace_test.cpp transfer_test.cpp tuning_test.cpp)
troika_target_options(troika_runtime_tests)
target_compile_options(troika_runtime_tests PRIVATE -O0)
target_include_directories(troika_runtime_tests SYSTEM PRIVATE ${TROIKA_OPENCL_INCLUDE_DIR})
target_link_libraries(troika_runtime_tests
  PUBLIC troika::troika GTest::gtest TBB::tbb nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_libraries(troika-tests PRIVATE troika_runtime_tests)

# A shared library hides the drivers' tables and the runtime's insides.
if(NOT BUILD_SHARED_LIBS)
  target_sources(troika_runtime_tests PRIVATE ../support/oclgrind.cpp support/injector.cpp injection_test.cpp
    file_stamp_test.cpp)
  set_source_files_properties(support/injector.cpp PROPERTIES COMPILE_DEFINITIONS TROIKA_HAS_CUDA=$<BOOL:${TROIKA_HAS_CUDA}>)
endif()

set(samples ${CMAKE_CURRENT_SOURCE_DIR}/support/samples)
set(fatbin "")
if(TROIKA_HAS_CUDA)
  set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/samples.fatbin)
  add_custom_command(OUTPUT ${fatbin}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin ${TROIKA_CUDA_TARGETS} -o ${fatbin} ${samples}.cu
    DEPENDS ${samples}.cu COMMENT "Building the tests' CUDA kernels" VERBATIM)
  target_sources(troika_runtime_tests PRIVATE cuda_test.cpp ${fatbin})
  target_include_directories(troika_runtime_tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
set(embedded ${samples}.cu ${samples}.cl ${fatbin})
set_source_files_properties(support/embedded.cpp PROPERTIES OBJECT_DEPENDS "${embedded}"
  COMPILE_DEFINITIONS "TROIKA_SAMPLES=\"${samples}\";TROIKA_FATBIN=\"${fatbin}\"")

add_executable(troika-runtime-tests EXCLUDE_FROM_ALL ../support/devices.cpp)
troika_target_options(troika-runtime-tests)
target_compile_options(troika-runtime-tests PRIVATE -O0)
target_link_libraries(troika-runtime-tests PRIVATE troika_runtime_tests GTest::gtest_main)
