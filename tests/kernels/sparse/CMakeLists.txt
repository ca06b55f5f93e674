target_sources(troika-tests PRIVATE matrix_test.cpp product_test.cpp solve_test.cpp triangular_test.cpp)
