target_sources(troika PRIVATE common/checks.cpp common/programs.cpp common/staging.cpp)

add_subdirectory(convolve)
add_subdirectory(copy)
add_subdirectory(fft)
add_subdirectory(matmul)
add_subdirectory(reduce)
