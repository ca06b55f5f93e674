# Objects of their own, so that a build for another processor can link them without the rest of the suite.
add_library(troika_reproducible_tests OBJECT
  fixture.cpp

  convolve_test.cpp
  fft_test.cpp
  matmul_test.cpp
  random_test.cpp
  reduce_test.cpp
  refusal_test.cpp
  scan_test.cpp)
troika_target_options(troika_reproducible_tests)
target_compile_options(troika_reproducible_tests PRIVATE -O0)
target_link_libraries(troika_reproducible_tests PUBLIC troika::troika troika_reference fmt::fmt hwy::hwy GTest::gtest)
target_link_libraries(troika-tests PRIVATE troika_reproducible_tests)

add_executable(troika-reproducible-tests EXCLUDE_FROM_ALL ../support/devices.cpp ../support/placed.cpp)
troika_target_options(troika-reproducible-tests)
target_compile_options(troika-reproducible-tests PRIVATE -O0)
target_link_libraries(troika-reproducible-tests PRIVATE troika_reproducible_tests GTest::gtest_main)
