target_sources(troika-tests PRIVATE values_test.cpp views_test.cpp)
