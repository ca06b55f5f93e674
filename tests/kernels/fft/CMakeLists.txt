target_sources(troika-tests PRIVATE filter_test.cpp fixture.cpp pair_test.cpp runtime_test.cpp shapes_test.cpp
  specialized_test.cpp values_test.cpp)
