# The library, troika::troika. core/, backends/, kernels/, model/, distributed/ and bindings/c add their sources to it.
find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(hwy REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

add_library(troika)
add_library(troika::troika ALIAS troika)
troika_target_options(troika)
target_compile_features(troika PUBLIC cxx_std_20)
target_include_directories(troika PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_include_directories(troika PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(troika PRIVATE TBB::tbb hwy::hwy fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
# It is headers alone, so an installed Troika needs nothing of it.
target_link_libraries(troika PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
set_target_properties(troika PROPERTIES
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(BUILD_SHARED_LIBS)
  # A minor release may add fields to the C++ option structs, which changes the binary interface.
  set_target_properties(troika PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
  # With no macro of its own, a shared build shares a compiler cache with a static one.
  set_target_properties(troika PROPERTIES DEFINE_SYMBOL "")
  # TBB's workers, the callback thread and the exit and fork handlers all outlive dlclose, so the code must too.
  target_link_options(troika PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map LINKER:-z,nodelete)
else()
  # A C or Fortran compiler does not link the C++ runtime by itself.
  set(TROIKA_CXX_RUNTIME ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
  list(FILTER TROIKA_CXX_RUNTIME INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
  foreach(library IN LISTS TROIKA_CXX_RUNTIME)
    target_link_libraries(troika INTERFACE $<$<NOT:$<LINK_LANGUAGE:CXX>>:${library}>)
  endforeach()
endif()
