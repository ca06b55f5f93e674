find_package(CLI11 2.1 REQUIRED)

add_executable(troika-cli
  main.cpp choice.cpp command_line.cpp input.cpp output.cpp
  compare.cpp compare_files.cpp watch.cpp
  convolve.cpp filter.cpp
  fft.cpp peak_report.cpp peaks.cpp spectrum_picture.cpp
  probe.cpp probe_text.cpp
  random.cpp scan.cpp sort.cpp
  solve.cpp sparse_input.cpp spmv.cpp
  devices.cpp matmul.cpp occupancy.cpp predict.cpp reduce.cpp tune.cpp)
troika_target_options(troika-cli)
set_target_properties(troika-cli PROPERTIES OUTPUT_NAME troika)
target_link_libraries(troika-cli PRIVATE
  troika::troika troika_compare troika_io troika_tune CLI11::CLI11 fmt::fmt)
# Optimising this would take longer than it will ever run.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)
