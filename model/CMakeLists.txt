target_sources(troika PRIVATE work.cpp)

target_sources(troika PRIVATE profile.cpp profile_format.cpp)
# Optimising the JSON library further would take longer than it will ever run.
set_source_files_properties(profile_format.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_OPTIONS -O1)
add_subdirectory(probe)
