add_subdirectory(matmul)

# reduce and copy
target_sources(troika-tests PRIVATE copy_test.cpp reduce_test.cpp)

# fft and convolve
target_sources(troika-tests PRIVATE convolve_test.cpp fft_test.cpp)
