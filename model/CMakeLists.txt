target_sources(troika PRIVATE architecture.cpp choose.cpp device_model.cpp occupancy.cpp predict.cpp work.cpp)

target_sources(troika PRIVATE profile.cpp profile_format.cpp)
# Optimising the JSON library further would take longer than it will ever run.
set_source_files_properties(profile_format.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_OPTIONS -O1)
add_subdirectory(probe)
