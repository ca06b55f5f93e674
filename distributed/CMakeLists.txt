target_sources(troika PRIVATE convolve.cpp fft.cpp group.cpp lane.cpp matmul.cpp reduce.cpp schedule.cpp sharing.cpp)

if(TROIKA_MPI)
  add_subdirectory(mpi)
endif()
