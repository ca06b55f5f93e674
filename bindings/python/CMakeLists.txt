# The Python package, in python/ of the build folder. This folder is also a project of its own, for an installed Troika.
cmake_minimum_required(VERSION 3.25)
project(troika_python LANGUAGES CXX)

if(NOT TARGET troika::troika)
  find_package(troika REQUIRED)
endif()
find_package(fmt REQUIRED)
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(troika_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN troika
  array.cpp call.cpp context.cpp dlpack.cpp elements.cpp module.cpp operations.cpp primitives.cpp program.cpp
  sparse.cpp types.cpp)
target_link_libraries(troika_python PRIVATE troika::troika fmt::fmt)
target_include_directories(troika_python PRIVATE ../..)
target_link_options(troika_python PRIVATE LINKER:--exclude-libs,ALL)
if(COMMAND troika_target_options)
  troika_target_options(troika_python)
endif()
set(package ${CMAKE_BINARY_DIR}/python/troika)
set_target_properties(troika_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)

foreach(file __init__.py _errors.py py.typed)
  configure_file(troika/${file} ${package}/${file} COPYONLY)
endforeach()
nanobind_add_stub(troika_python_stub MODULE troika._core OUTPUT ${package}/_core.pyi
  PYTHON_PATH ${CMAKE_BINARY_DIR}/python PATTERN_FILE ${CMAKE_CURRENT_SOURCE_DIR}/stub_patterns.txt DEPENDS troika_python)

if(SKBUILD)
  install(TARGETS troika_python DESTINATION troika COMPONENT python)
  install(FILES ${package}/_core.pyi DESTINATION troika COMPONENT python)
  # A wheel carries the libraries that a machine without Troika's build tools may lack.
  foreach(library TBB::tbb hwy::hwy fmt::fmt)
    get_target_property(type ${library} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
      install(FILES $<TARGET_FILE:${library}> RENAME $<TARGET_SONAME_FILE_NAME:${library}>
        DESTINATION troika/lib COMPONENT python)
    endif()
  endforeach()
endif()
