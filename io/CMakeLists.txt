find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)

add_library(troika_io STATIC
  atomic_file.cpp files.cpp host_array.cpp input_file.cpp jpeg.cpp matrix_market.cpp npy.cpp npy_header.cpp
  number_text.cpp orientation.cpp png.cpp pnm.cpp table.cpp table_layout.cpp text.cpp wav.cpp wav_layout.cpp)
troika_target_options(troika_io)
target_link_libraries(troika_io PUBLIC troika::troika
  PRIVATE fmt::fmt PNG::PNG JPEG::JPEG PkgConfig::EXIF PkgConfig::SNDFILE)
