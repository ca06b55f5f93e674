target_sources(troika PRIVATE
  array.cpp
  buffer.cpp
  context.cpp
  copy_across.cpp
  device.cpp
  device_info.cpp
  event.cpp
  file_stamp.cpp
  graph.cpp
  launch.cpp
  notifier.cpp
  object_cache.cpp
  pool.cpp
  preparation.cpp
  process.cpp
  program.cpp
  program_cache.cpp
  queue.cpp
  settings_file.cpp
  shape.cpp
  shared_library.cpp
  staged_transfer.cpp
  stored_command.cpp
  tensor_map.cpp
  texture.cpp
  timeline.cpp
  trace.cpp
  trace_file.cpp
  transfer.cpp
  tuning.cpp
  tuning_cache.cpp
  tuning_format.cpp
  type.cpp
  version.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY troika
  PROPERTIES COMPILE_DEFINITIONS TROIKA_VERSION="${PROJECT_VERSION}")
