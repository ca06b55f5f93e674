add_subdirectory(convolve)
add_subdirectory(fft)
add_subdirectory(matmul)
add_subdirectory(random)
add_subdirectory(reduce)
add_subdirectory(scan)
add_subdirectory(sort)

target_sources(troika-tests PRIVATE copy_test.cpp)

target_sources(troika-tests PRIVATE without_f64_test.cpp)
