# The library, troika::troika. core/, backends/ and kernels/ add their sources to it.
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)

add_library(troika)
add_library(troika::troika ALIAS troika)
troika_target_options(troika)
target_compile_features(troika PUBLIC cxx_std_20)
target_include_directories(troika PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(troika PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(troika PRIVATE TBB::tbb hwy::hwy fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(troika PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
