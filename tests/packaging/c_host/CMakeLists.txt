# A host with no C++: a program that loads plugins, and a plugin that uses Troika.
cmake_minimum_required(VERSION 3.25)
project(c_host LANGUAGES C)

find_package(troika 999 QUIET)
if(troika_FOUND)
  message(FATAL_ERROR "Troika ${troika_VERSION} was taken for version 999")
endif()
find_package(troika ${VERSION} REQUIRED)

add_library(plugin MODULE plugin.c)
target_link_libraries(plugin PRIVATE troika::troika)
target_link_options(plugin PRIVATE LINKER:--no-undefined)
get_target_property(type troika::troika TYPE)
if(type STREQUAL STATIC_LIBRARY)
  target_link_options(plugin PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,libtroika.a)
endif()

add_executable(reload reload.c)
target_link_libraries(reload PRIVATE ${CMAKE_DL_LIBS})
