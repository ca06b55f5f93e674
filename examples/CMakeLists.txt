# Troika's tests build these. The folder is also a project of its own, for an installed Troika.
cmake_minimum_required(VERSION 3.25)
project(troika_examples LANGUAGES C CXX)

if(NOT TARGET troika::troika)
  find_package(troika REQUIRED)
endif()

function(add_example name)
  add_executable(troika-example-${name} ${ARGN})
  target_link_libraries(troika-example-${name} PRIVATE troika::troika)
endfunction()

add_example(matmul matmul.cpp)
add_example(pipeline pipeline.cpp)
add_example(c plain.c)

# The device code stays in files of its own, and becomes string literals in a generated header.
file(READ nbody/step.cu step_cu)
file(READ nbody/step.cl step_cl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS nbody/step.cu nbody/step.cl)
configure_file(nbody/step_source.hpp.in step_source.hpp @ONLY)
add_example(nbody nbody/main.cpp)
target_include_directories(troika-example-nbody PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(TARGET troika::compare)
  file(READ compare/horner.cu horner_cu)
  file(READ compare/horner.cl horner_cl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS compare/horner.cu compare/horner.cl)
  configure_file(compare/horner_source.hpp.in horner_source.hpp @ONLY)
  add_example(compare compare/main.cpp)
  target_include_directories(troika-example-compare PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(troika-example-compare PRIVATE troika::compare)
endif()

# nvcc is called directly because CMake before 3.25.2 cannot ask it for C++20.
option(TROIKA_CUDA "Build the CUDA application, if nvcc 12 or later is found" ON)
if(TROIKA_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(TROIKA_CUDA AND CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
  add_custom_command(OUTPUT cuda_stream.o
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -c -std=c++20 -arch=sm_75 -Xcompiler=-fPIC
      "-I$<JOIN:$<TARGET_PROPERTY:troika::troika,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
      -MD -MF cuda_stream.d -o cuda_stream.o ${CMAKE_CURRENT_SOURCE_DIR}/cuda_stream.cu
    DEPENDS cuda_stream.cu DEPFILE cuda_stream.d COMMAND_EXPAND_LISTS VERBATIM)
  add_example(cuda-stream ${CMAKE_CURRENT_BINARY_DIR}/cuda_stream.o)
  set_target_properties(troika-example-cuda-stream PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(troika-example-cuda-stream PRIVATE CUDA::cudart_static)
endif()
