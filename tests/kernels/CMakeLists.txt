# matmul, reduce and copy

# fft and convolve
