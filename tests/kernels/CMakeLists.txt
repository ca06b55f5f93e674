add_subdirectory(convolve)
add_subdirectory(fft)
add_subdirectory(matmul)
add_subdirectory(reduce)

target_sources(troika-tests PRIVATE copy_test.cpp)

target_sources(troika-tests PRIVATE without_f64_test.cpp)
