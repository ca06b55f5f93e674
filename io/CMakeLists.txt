add_library(troika_io STATIC atomic_file.cpp)
troika_target_options(troika_io)
target_link_libraries(troika_io PUBLIC troika::troika PRIVATE fmt::fmt)
