target_sources(troika PRIVATE
  array.cpp buffer.cpp device.cpp event.cpp fft.cpp guard.cpp interop.cpp model.cpp operations.cpp primitives.cpp
  profile.cpp program.cpp queue.cpp string_list.cpp tensor_map.cpp tuning.cpp)
