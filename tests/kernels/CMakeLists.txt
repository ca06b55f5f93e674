# matmul, reduce and copy

# fft and convolve
target_sources(troika-tests PRIVATE convolve_test.cpp fft_test.cpp)
