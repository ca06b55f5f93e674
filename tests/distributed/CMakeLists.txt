# The library hides the schedule.
target_sources(troika-tests PRIVATE group_operations_test.cpp group_test.cpp schedule_test.cpp
  $<$<BOOL:${BUILD_SHARED_LIBS}>:${PROJECT_SOURCE_DIR}/distributed/schedule.cpp>)

if(TARGET troika::mpi AND NOT TROIKA_TEST_LIBRARY_ONLY)
  add_executable(troika-rank-tests ranks_test.cpp ../support/placed.cpp)
  troika_target_options(troika-rank-tests)
  target_compile_options(troika-rank-tests PRIVATE -O0)
  target_link_libraries(troika-rank-tests PRIVATE troika::mpi troika_reference fmt::fmt GTest::gtest)
  target_sources(troika-tests PRIVATE mpirun_test.cpp)
  add_dependencies(troika-tests troika-rank-tests)
endif()
