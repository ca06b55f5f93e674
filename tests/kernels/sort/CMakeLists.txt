target_sources(troika-tests PRIVATE fixture.cpp order_test.cpp runtime_test.cpp)
