# Embeds .cu and .cl files in the library. kernels/OP/NAME.EXT becomes the DeviceCode
# troika::embedded::OP_NAME_EXT, declared in "embedded/OP/NAME.EXT.hpp". So does model/OP/NAME.EXT.

set(TROIKA_HAS_CUDA OFF)
if(TROIKA_CUDA)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND CUDAToolkit_NVCC_EXECUTABLE)
    set(TROIKA_HAS_CUDA ON)
    message(STATUS "Troika: CUDA kernels by nvcc ${CUDAToolkit_VERSION}")
  else()
    message(STATUS "Troika: nvcc 12 or later was not found, so the CUDA backend is left out")
  endif()
else()
  message(STATUS "Troika: TROIKA_CUDA is off, so the CUDA backend is left out")
endif()

# Machine code for Turing, Ampere with Ada, and Hopper; PTX for whatever comes later.
set(TROIKA_CUDA_TARGETS
  -gencode=arch=compute_75,code=sm_75
  -gencode=arch=compute_80,code=sm_80
  -gencode=arch=compute_90a,code=sm_90a
  -gencode=arch=compute_80,code=compute_80
  CACHE STRING "nvcc's -gencode options for the built-in kernels")

# Sets `name` to the path of `source` below its top-level folder.
function(_troika_name_of source)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
  string(REGEX REPLACE "^[^/]+/(.*)" "\\1" name ${name})
  set(name ${name} PARENT_SCOPE)
endfunction()

# Defines the symbol for `source` as the files in ARGN, one after another.
function(_troika_embed source)
  _troika_name_of(${source})
  string(MAKE_C_IDENTIFIER ${name} symbol)
  set(parts "")
  foreach(part IN LISTS ARGN)
    string(APPEND parts ".incbin \"${part}\"\n")
  endforeach()
  set(stem ${PROJECT_BINARY_DIR}/generated/embedded/${name})
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.hpp.in ${stem}.hpp @ONLY)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/embedded.cpp.in ${stem}.cpp @ONLY)
  target_sources(troika PRIVATE ${stem}.cpp)
  set_source_files_properties(${stem}.cpp TARGET_DIRECTORY troika PROPERTIES OBJECT_DEPENDS "${ARGN}")
endfunction()

# A run-time compiler has no include path, so the text is kernels/common/PRELUDE, the headers, and the file.
function(_troika_embed_text prelude file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" AFTER)
  list(TRANSFORM arg_AFTER PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  _troika_embed(${source} ${PROJECT_SOURCE_DIR}/kernels/common/${prelude} ${arg_AFTER} ${source})
endfunction()

# troika_embed_opencl(FILE [AFTER HEADER...]): OpenCL C.
function(troika_embed_opencl)
  _troika_embed_text(prelude.cl ${ARGN})
endfunction()

# troika_embed_nvrtc(FILE [AFTER HEADER...]): CUDA source, for NVRTC.
function(troika_embed_nvrtc)
  _troika_embed_text(portable.h ${ARGN})
endfunction()

# troika_embed_cuda(FILE): a compressed fatbin, or nothing in a build without CUDA.
function(troika_embed_cuda file)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  if(NOT TROIKA_HAS_CUDA)
    _troika_embed(${source})
    return()
  endif()
  _troika_name_of(${source})
  set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/${file}.fatbin)
  add_custom_command(OUTPUT ${fatbin}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -fatbin -std=c++20 --fmad=false -Xfatbin=-compress-all
      ${TROIKA_CUDA_TARGETS} $<$<BOOL:${TROIKA_WERROR}>:--Werror=all-warnings>
      -I${PROJECT_SOURCE_DIR} -MD -MF ${fatbin}.d -o ${fatbin} ${source}
    DEPENDS ${source} DEPFILE ${fatbin}.d
    COMMENT "Building CUDA kernels ${name}" COMMAND_EXPAND_LISTS VERBATIM)
  string(MAKE_C_IDENTIFIER troika_${name} target)
  add_custom_target(${target} DEPENDS ${fatbin})
  add_dependencies(troika ${target})
  _troika_embed(${source} ${fatbin})
endfunction()
