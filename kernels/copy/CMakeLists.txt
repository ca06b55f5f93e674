target_sources(troika PRIVATE copy.cpp)
