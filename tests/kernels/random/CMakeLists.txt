target_sources(troika-tests PRIVATE random_test.cpp)
