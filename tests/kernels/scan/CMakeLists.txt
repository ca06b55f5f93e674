target_sources(troika-tests PRIVATE scan_test.cpp)
