# Compiler settings for the project's own targets. None of them reaches a program that links Troika.
function(troika_target_options target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  # Contraction is off so that only an explicit fma fuses, on every compiler.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -ffp-contract=off
    $<$<BOOL:${TROIKA_WERROR}>:-Werror>>
    $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018 -Wall $<$<BOOL:${TROIKA_WERROR}>:-Werror>>)
endfunction()
