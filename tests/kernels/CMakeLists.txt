add_subdirectory(convolve)
add_subdirectory(elementwise)
add_subdirectory(fft)
add_subdirectory(matmul)
add_subdirectory(random)
add_subdirectory(reduce)
add_subdirectory(scan)
add_subdirectory(sort)
add_subdirectory(sparse)

target_sources(troika-tests PRIVATE copy_test.cpp histogram_test.cpp portable_test.cpp take_test.cpp texture_test.cpp
  without_f64_test.cpp)
