find_package(CLI11 2.1 REQUIRED)

add_executable(troika-cli
  main.cpp command_line.cpp filter.cpp input.cpp output.cpp peak_report.cpp peaks.cpp spectrum_picture.cpp
  compare.cpp convolve.cpp devices.cpp fft.cpp matmul.cpp occupancy.cpp reduce.cpp tune.cpp)
target_sources(troika-cli PRIVATE probe.cpp probe_text.cpp)
troika_target_options(troika-cli)
set_target_properties(troika-cli PROPERTIES OUTPUT_NAME troika)
target_sources(troika-cli PRIVATE compare_files.cpp watch.cpp)
target_link_libraries(troika-cli PRIVATE
  troika::troika troika_compare troika_io troika_tune CLI11::CLI11 fmt::fmt)
# Optimising these would take longer than they will ever run.
set_source_files_properties(command_line.cpp devices.cpp probe.cpp probe_text.cpp PROPERTIES COMPILE_OPTIONS -O0)
