find_package(nlohmann_json REQUIRED)

target_sources(troika-tests PRIVATE analysis_test.cpp cases_test.cpp command_test.cpp page_test.cpp report_test.cpp
  reproducible_test.cpp suite_test.cpp)
set_source_files_properties(page_test.cpp report_test.cpp TARGET_DIRECTORY troika-tests
  PROPERTIES COMPILE_DEFINITIONS TROIKA_BENCH_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(troika-tests PRIVATE troika_compare nlohmann_json::nlohmann_json)

# troika-bench fails if any peer's result is wrong, so a short run on uneven sizes tests how each is called.
if(TARGET troika-bench)
  add_test(NAME peers COMMAND troika-bench --benchmark_min_time=0.001
    --case=matmul/f32-33x20x17 --case=matmul/f32-33x20x17-batch3-tn --case=matmul/f32-33x20x17-nt
    --case=reduce/sum-f32-10001 --case=reduce/argmax-f32-10001-offset1
    --case=convolve/f32-5x3-37x50 --case=convolve/u8x3-separable5-37x50-offset1
    --case=fft/c32-7x30-batch3 --case=fft/r32-6x15-batch3 --case=fft/c64-11 --case=fft/r64-20-batch3
    --case=fft/filter-c32-45-batch3
    --case=scan/i32-10001 --case=sort/u32-10001 --case=random/uniform-f32-10001
    --case=runtime/launch --case=runtime/graph-100-launches --case=runtime/allocate-1MiB
    --case=runtime/plan-fft-1009)

  add_test(NAME fft-accuracy COMMAND troika-bench --accuracy)
  set_tests_properties(fft-accuracy PROPERTIES SKIP_REGULAR_EXPRESSION "built without FFTW")
  # The suite compiles the same programs.
  set_tests_properties(peers fft-accuracy PROPERTIES
    ENVIRONMENT TROIKA_CACHE_DIR=${PROJECT_BINARY_DIR}/tests/program-cache)
endif()
