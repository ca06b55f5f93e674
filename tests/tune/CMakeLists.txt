target_sources(troika-tests PRIVATE command_test.cpp tuner_test.cpp)
target_link_libraries(troika-tests PRIVATE troika_tune)

# It calls a function that the shared library hides.
if(NOT BUILD_SHARED_LIBS)
  target_sources(troika-tests PRIVATE matmul_test.cpp)
endif()
