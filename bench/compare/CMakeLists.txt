find_package(nlohmann_json 3.9 REQUIRED)

add_library(troika_compare STATIC
  convolve_case.cpp fft_case.cpp matmul_case.cpp reduce_case.cpp
  json.cpp measure.cpp names.cpp report.cpp sampling.cpp table.cpp)
troika_target_options(troika_compare)
target_link_libraries(troika_compare
  PUBLIC troika::troika
  PRIVATE troika_reference fmt::fmt nlohmann_json::nlohmann_json)
