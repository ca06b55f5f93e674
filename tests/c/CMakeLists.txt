target_sources(troika-tests PRIVATE
  conventions_test.cpp elements_test.cpp group_test.cpp model_test.cpp operations_test.cpp primitives_test.cpp
  profile_test.cpp program_test.cpp reproducible_test.cpp runtime_test.cpp sparse_test.cpp)
