# libFuzzer targets for the parsers that are our own; scripts/fuzz runs them. They need Clang. They are built from
# the few sources that they call, since the whole library would take minutes to instrument.
set(sources
  core/device_info.cpp core/program_cache.cpp core/shape.cpp core/tuning_format.cpp core/type.cpp
  io/atomic_file.cpp io/host_array.cpp io/input_file.cpp io/matrix_market.cpp io/npy.cpp io/npy_header.cpp
  io/number_text.cpp io/pnm.cpp io/table.cpp io/table_layout.cpp io/text.cpp io/wav.cpp io/wav_layout.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

add_library(troika_fuzzed STATIC ${sources} support.cpp)
troika_target_options(troika_fuzzed)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(troika_fuzzed PUBLIC ${sanitizers} -D_GLIBCXX_ASSERTIONS)
target_link_options(troika_fuzzed PUBLIC ${sanitizers})
target_link_libraries(troika_fuzzed PUBLIC fmt::fmt PkgConfig::SNDFILE)

foreach(name matrix_market npy pnm program_cache text tuning wav)
  add_executable(troika-fuzz-${name} ${name}.cpp)
  troika_target_options(troika-fuzz-${name})
  target_link_libraries(troika-fuzz-${name} PRIVATE troika_fuzzed)
endforeach()
