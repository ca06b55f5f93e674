# Always optimised: the checks run at full size.
add_library(troika_reference STATIC convolve.cpp elementwise.cpp fft.cpp formats.cpp histogram.cpp matmul.cpp
  numbers.cpp ordered_convolve.cpp ordered_fft.cpp ordered_matmul.cpp philox.cpp random.cpp reduce.cpp scan.cpp
  sort.cpp sparse.cpp strided.cpp)
troika_target_options(troika_reference)
target_compile_options(troika_reference PRIVATE -O3)
# Complex products then skip the search for infinities, which takes much of a transform's time.
set_source_files_properties(fft.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
target_link_libraries(troika_reference PUBLIC troika::troika)
