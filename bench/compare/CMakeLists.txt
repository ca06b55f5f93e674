find_package(nlohmann_json 3.9 REQUIRED)

add_library(troika_compare STATIC cases.cpp json.cpp matmul_case.cpp measure.cpp names.cpp report.cpp sampling.cpp table.cpp)
troika_target_options(troika_compare)
target_link_libraries(troika_compare
  PUBLIC troika::troika
  PRIVATE troika_reference fmt::fmt nlohmann_json::nlohmann_json)
