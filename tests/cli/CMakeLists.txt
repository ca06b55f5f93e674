target_sources(troika-tests PRIVATE command.cpp backends_test.cpp fft_test.cpp group_test.cpp matmul_test.cpp
  primitives_test.cpp reproducible_test.cpp results_test.cpp sparse_test.cpp usage_test.cpp)
add_dependencies(troika-tests troika-cli)
