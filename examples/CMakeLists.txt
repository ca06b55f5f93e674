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
add_example(sort sort.cpp)
add_example(group group.cpp)
add_example(edges edges.cpp)
add_example(phase-correlation phase_correlation.cpp)
add_example(power-iteration power_iteration.cpp)
add_example(c plain.c)

# The device code stays in files of its own, NAME/STEM.cu and NAME/STEM.cl, and becomes string literals in the
# generated STEM_source.hpp.
function(add_example_with_kernel name stem)
  file(READ ${name}/${stem}.cu cuda)
  file(READ ${name}/${stem}.cl opencl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}/${stem}.cu ${name}/${stem}.cl)
  configure_file(source.hpp.in ${stem}_source.hpp @ONLY)
  add_example(${name} ${name}/main.cpp)
  target_include_directories(troika-example-${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_example_with_kernel(nbody step)
add_example_with_kernel(rotate rotate)

if(TARGET troika::compare)
  add_example_with_kernel(compare horner)
  target_link_libraries(troika-example-compare PRIVATE troika::compare)
endif()

if(TARGET troika::fortran)
  enable_language(Fortran)
  add_example(fortran heat.f90)
  target_link_libraries(troika-example-fortran PRIVATE troika::fortran)
endif()

if(TARGET troika::mpi)
  add_example(cluster cluster.cpp)
  target_link_libraries(troika-example-cluster PRIVATE troika::mpi)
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
