target_sources(troika PRIVATE work.cpp)
