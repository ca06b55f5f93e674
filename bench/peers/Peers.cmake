# Adds every peer that is installed to troika-bench, and says which are not.

set(TROIKA_PEER_CUDA_TARGETS -gencode=arch=compute_75,code=compute_75 -gencode=arch=compute_90,code=sm_90
  CACHE STRING "nvcc's -gencode options for CUB. Name your GPU's architecture to give CUB its tuning for it.")

# Compiles a .cu file, host code and all, and sets `object` to the result.
function(_troika_compile_cuda_peer source)
  cmake_path(GET source FILENAME name)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -c -std=c++20 -O2 -Xcompiler=-fPIC ${TROIKA_PEER_CUDA_TARGETS}
      -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include -MD -MF ${object}.d -o ${object} ${source}
    DEPENDS ${source} DEPFILE ${object}.d
    COMMENT "Building CUDA peer ${name}" VERBATIM)
  set(object ${object} PARENT_SCOPE)
endfunction()

# troika_add_peer(NAME FILE NEEDS VARIABLE... [LINK LIBRARY...] [INCLUDE FOLDER...])
function(troika_add_peer name file)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "NEEDS;LINK;INCLUDE")
  foreach(needed IN LISTS arg_NEEDS)
    if(NOT ${needed})
      message(STATUS "Troika: ${name} was not found, so troika-bench leaves it out")
      return()
    endif()
  endforeach()
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${file})
  if(file MATCHES "\\.cu$")
    _troika_compile_cuda_peer(${source})
    set(source ${object})
  endif()
  target_sources(troika-bench PRIVATE ${source})
  target_link_libraries(troika-bench PRIVATE ${arg_LINK})
  target_include_directories(troika-bench SYSTEM PRIVATE ${arg_INCLUDE})
endfunction()

# These two need only what Troika needs. The standard algorithms are vectorised through OpenMP's pragmas.
troika_add_peer(copy copy.cpp LINK TBB::tbb)
troika_add_peer(std-par std_par.cpp LINK TBB::tbb)
set_source_files_properties(peers/std_par.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)

if(TARGET hwy::hwy_contrib)
  set(has_vqsort ON)
endif()
troika_add_peer(vqsort vqsort.cpp NEEDS has_vqsort LINK hwy::hwy_contrib)

find_package(OpenBLAS CONFIG QUIET)
troika_add_peer(OpenBLAS openblas.cpp NEEDS OpenBLAS_FOUND
  LINK ${OpenBLAS_LIBRARIES} INCLUDE ${OpenBLAS_INCLUDE_DIRS})

find_path(FFTW_INCLUDE_DIR fftw3.h)
foreach(name fftw3f_threads fftw3f fftw3_threads fftw3)
  find_library(FFTW_${name}_LIBRARY ${name})
  list(APPEND fftw_libraries FFTW_${name}_LIBRARY)
  list(APPEND fftw_paths ${FFTW_${name}_LIBRARY})
endforeach()
troika_add_peer(FFTW fftw.cpp NEEDS FFTW_INCLUDE_DIR ${fftw_libraries} LINK ${fftw_paths} INCLUDE ${FFTW_INCLUDE_DIR})

# OpenCV's own CMake package comes only with all of its modules.
find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4)
find_library(OPENCV_CORE_LIBRARY opencv_core)
find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc)
troika_add_peer(OpenCV opencv.cpp NEEDS OPENCV_INCLUDE_DIR OPENCV_CORE_LIBRARY OPENCV_IMGPROC_LIBRARY
  LINK ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY} INCLUDE ${OPENCV_INCLUDE_DIR})

find_package(Eigen3 3.4 QUIET NO_MODULE)
find_package(OpenMP QUIET COMPONENTS CXX)
troika_add_peer(Eigen eigen.cpp NEEDS Eigen3_FOUND OpenMP_CXX_FOUND LINK ${OpenMP_CXX_LIBRARIES} INCLUDE ${EIGEN3_INCLUDE_DIRS})
set_source_files_properties(peers/eigen.cpp PROPERTIES COMPILE_OPTIONS "${OpenMP_CXX_FLAGS}")

find_package(OpenCL QUIET)
find_package(CLBlast QUIET)
target_compile_definitions(troika-bench PRIVATE CL_TARGET_OPENCL_VERSION=120)
troika_add_peer("OpenCL's loader" native_opencl.cpp NEEDS OpenCL_FOUND LINK OpenCL::OpenCL)
troika_add_peer(CLBlast clblast.cpp NEEDS OpenCL_FOUND CLBlast_FOUND LINK clblast OpenCL::OpenCL)

# All are shared libraries that load the driver themselves, so troika-bench starts without one.
if(TROIKA_HAS_CUDA)
  find_path(NPP_INCLUDE_DIR nppi_filtering_functions.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
endif()
troika_add_peer("CUDA's runtime" native_cuda.cu NEEDS TROIKA_HAS_CUDA LINK CUDA::cudart)
troika_add_peer(CUB cub.cu NEEDS TROIKA_HAS_CUDA LINK CUDA::cudart)
troika_add_peer(cuBLAS cublas.cpp NEEDS TROIKA_HAS_CUDA CUDA_cublas_LIBRARY LINK CUDA::cublas CUDA::cudart)
troika_add_peer(cuFFT cufft.cu NEEDS TROIKA_HAS_CUDA CUDA_cufft_LIBRARY LINK CUDA::cufft CUDA::cudart)
troika_add_peer(cuRAND curand.cpp NEEDS TROIKA_HAS_CUDA CUDA_curand_LIBRARY LINK CUDA::curand CUDA::cudart)
troika_add_peer(cuSPARSE cusparse.cu NEEDS TROIKA_HAS_CUDA CUDA_cusparse_LIBRARY CUDA_cublas_LIBRARY
  LINK CUDA::cusparse CUDA::cublas CUDA::cudart)
troika_add_peer(NPP npp.cpp NEEDS TROIKA_HAS_CUDA NPP_INCLUDE_DIR CUDA_nppif_LIBRARY
  LINK CUDA::nppif CUDA::cudart INCLUDE ${NPP_INCLUDE_DIR})
