add_library(troika_tune STATIC matmul.cpp race.cpp table.cpp targets.cpp tuner.cpp)
troika_target_options(troika_tune)
target_link_libraries(troika_tune PUBLIC troika_compare PRIVATE fmt::fmt)
