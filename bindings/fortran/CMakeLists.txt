# troika::fortran. Its modules land in fortran/ of the build folder, and suit only the compiler that made them.
find_package(Python REQUIRED COMPONENTS Interpreter)
set(header ${PROJECT_SOURCE_DIR}/include/troika/troika.h)
add_custom_command(OUTPUT troika_c.f90
  COMMAND Python::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${header} troika_c.f90
  DEPENDS generate.py ${header} VERBATIM)

add_library(troika_fortran STATIC ${CMAKE_CURRENT_BINARY_DIR}/troika_c.f90 troika.f90 descriptors.c)
add_library(troika::fortran ALIAS troika_fortran)
troika_target_options(troika_fortran)
set_target_properties(troika_fortran PROPERTIES
  EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/fortran)
target_include_directories(troika_fortran INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/fortran>)
target_link_libraries(troika_fortran PUBLIC troika::troika)
