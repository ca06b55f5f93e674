# troika::mpi. It is static in any build, so that only a program that asks for it needs an MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3 REQUIRED COMPONENTS CXX GLOBAL)

add_library(troika_mpi STATIC
  all_reduce.cpp communicator.cpp convolve.cpp matmul.cpp parcel.cpp row_matrix.cpp solve.cpp)
add_library(troika::mpi ALIAS troika_mpi)
troika_target_options(troika_mpi)
set_target_properties(troika_mpi PROPERTIES EXPORT_NAME mpi POSITION_INDEPENDENT_CODE ON)
target_link_libraries(troika_mpi PUBLIC troika::troika MPI::MPI_CXX PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
