target_sources(troika-tests PRIVATE command_test.cpp levels_test.cpp probe_test.cpp profile_test.cpp)
