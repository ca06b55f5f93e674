# Compiles the code in the manual, with warnings as errors. tests/python/test_manual.py runs its Python.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(APPEND pages ${PROJECT_SOURCE_DIR}/README.md)
if(NOT TARGET troika::mpi)
  list(FILTER pages EXCLUDE REGEX /mpi.md$)
endif()

function(_troika_extract language output)
  add_custom_command(OUTPUT ${output}
    COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${language} ${output} ${pages}
    DEPENDS extract.py ${pages} COMMENT "Gathering the manual's ${language}" VERBATIM)
endfunction()

enable_language(C)
_troika_extract(cpp manual.cpp)
_troika_extract(c manual.c)
add_library(troika_manual OBJECT manual.cpp manual.c)
target_include_directories(troika_manual PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(troika_manual PRIVATE -O0 -Wall -Werror -Wno-unused)
target_link_libraries(troika_manual PRIVATE troika::troika $<TARGET_NAME_IF_EXISTS:troika::mpi>)

if(TARGET troika::fortran)
  _troika_extract(fortran manual.f90)
  add_executable(troika-manual-fortran manual.f90)
  target_link_libraries(troika-manual-fortran PRIVATE troika::fortran)
endif()
