enable_language(C)

foreach(test install deb fetch_content pip)
  add_test(NAME packaging-${test} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${test}.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging-${test} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
    "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR};VERSION=${PROJECT_VERSION}")
endforeach()

if(TROIKA_PYTHON)
  set_property(TEST packaging-pip APPEND PROPERTY ENVIRONMENT PYTHON=${python})
endif()

if(NOT TROIKA_INSTALL OR NOT TROIKA_BUILD_CLI)
  set_tests_properties(packaging-install packaging-deb PROPERTIES DISABLED ON)
endif()
