target_sources(troika-tests PRIVATE fixture.cpp methods_test.cpp runtime_test.cpp shapes_test.cpp values_test.cpp)
