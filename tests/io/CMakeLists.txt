find_package(ZLIB REQUIRED)

target_sources(troika-tests PRIVATE fixtures.cpp files_test.cpp image_test.cpp matrix_market_test.cpp npy_test.cpp
  pnm_test.cpp samples_test.cpp table_test.cpp wav_test.cpp)
target_link_libraries(troika-tests PRIVATE troika_io ZLIB::ZLIB)
