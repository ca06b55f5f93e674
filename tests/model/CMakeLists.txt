target_sources(troika-tests PRIVATE occupancy_test.cpp predict_command_test.cpp predict_test.cpp work_test.cpp)

if(TROIKA_HAS_CUDA)
  target_sources(troika-tests PRIVATE occupancy_cuda_test.cpp)
  target_include_directories(troika-tests SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  set_source_files_properties(occupancy_cuda_test.cpp TARGET_DIRECTORY troika-tests
    PROPERTIES COMPILE_DEFINITIONS TROIKA_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
endif()
