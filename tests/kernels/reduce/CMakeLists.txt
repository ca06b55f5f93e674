target_sources(troika-tests PRIVATE fixture.cpp runtime_test.cpp shapes_test.cpp values_test.cpp)
