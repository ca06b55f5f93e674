target_sources(troika-tests PRIVATE fixture.cpp product.cpp trial.cpp
  precision_test.cpp runtime_test.cpp shapes_test.cpp values_test.cpp variants_test.cpp views_test.cpp)

# It fills and compares whole buffers.
set_source_files_properties(trial.cpp TARGET_DIRECTORY troika-tests PROPERTIES COMPILE_OPTIONS -O2)
