# The comparison, troika::compare. It is static in any build, since the command and the benchmarks use its insides.
find_package(nlohmann_json 3.9 REQUIRED)

add_library(troika_compare STATIC
  convolve_case.cpp element_cases.cpp fft_case.cpp matmul_case.cpp random_case.cpp reduce_case.cpp scan_case.cpp
  sort_case.cpp sparse_case.cpp
  given.cpp given_data.cpp hash.cpp measure.cpp names.cpp run.cpp sampling.cpp selection.cpp suite.cpp
  analysis.cpp charts.cpp html.cpp json.cpp merge.cpp table.cpp words.cpp
  $<TARGET_OBJECTS:troika_reference>)
add_library(troika::compare ALIAS troika_compare)
troika_target_options(troika_compare)
set_target_properties(troika_compare PROPERTIES EXPORT_NAME compare POSITION_INDEPENDENT_CODE ON)
set_target_properties(troika_reference PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(troika_compare
  PUBLIC troika::troika
  PRIVATE fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
# Optimising these would take longer than they will ever run.
set_source_files_properties(charts.cpp html.cpp json.cpp PROPERTIES COMPILE_OPTIONS -O0)

file(READ page.css page_style)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
configure_file(page_style.hpp.in ${PROJECT_BINARY_DIR}/generated/bench/compare/page_style.hpp @ONLY)
target_include_directories(troika_compare PRIVATE ${PROJECT_BINARY_DIR}/generated)
