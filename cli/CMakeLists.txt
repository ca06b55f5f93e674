find_package(CLI11 2.1 REQUIRED)

add_executable(troika-cli
  main.cpp choice.cpp command_line.cpp input.cpp output.cpp
  compare.cpp compare_files.cpp nodes.cpp watch.cpp
  convolve.cpp filter.cpp
  fft.cpp peak_report.cpp peaks.cpp spectrum_picture.cpp
  probe.cpp probe_text.cpp
  random.cpp scan.cpp sort.cpp
  solve.cpp sparse_input.cpp spmv.cpp
  devices.cpp matmul.cpp occupancy.cpp predict.cpp reduce.cpp tune.cpp)
troika_target_options(troika-cli)
set_target_properties(troika-cli PROPERTIES OUTPUT_NAME troika)
target_link_libraries(troika-cli PRIVATE
  troika::troika troika_compare troika_io troika_tune CLI11::CLI11 fmt::fmt ${CMAKE_DL_LIBS})
# Optimising this would take longer than it will ever run.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0)

# The module lies at the same place, seen from the command, in the build folder and in an installation.
set_source_files_properties(nodes.cpp PROPERTIES COMPILE_OPTIONS -DTROIKA_MPI_MODULE="../lib/troika/libtroika-mpi-module.so")
if(TROIKA_MPI)
  add_library(troika-mpi-module MODULE nodes_mpi.cpp)
  troika_target_options(troika-mpi-module)
  target_link_libraries(troika-mpi-module PRIVATE MPI::MPI_CXX)
  set_target_properties(troika-mpi-module PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:troika-cli>/../lib/troika)
  add_dependencies(troika-cli troika-mpi-module)
endif()
