add_subdirectory(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples)
get_directory_property(examples DIRECTORY ${PROJECT_SOURCE_DIR}/examples BUILDSYSTEM_TARGETS)
foreach(example IN LISTS examples)
  troika_target_options(${example})
  # Each holds its own copy of a static library, so keep them small.
  target_link_options(${example} PRIVATE $<$<CONFIG:Release>:-s>)
endforeach()
set_target_properties(troika-example-c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(troika-example-c PRIVATE -Wall -Wextra -Wpedantic $<$<BOOL:${TROIKA_WERROR}>:-Werror>)

target_sources(troika-tests PRIVATE examples_test.cpp)
add_dependencies(troika-tests ${examples})
