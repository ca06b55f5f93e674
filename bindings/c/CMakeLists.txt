target_sources(troika PRIVATE
  array.cpp buffer.cpp device.cpp elements.cpp event.cpp fft.cpp group.cpp guard.cpp interop.cpp model.cpp operations.cpp
  primitives.cpp profile.cpp program.cpp queue.cpp sparse.cpp string_list.cpp tensor_map.cpp texture.cpp tuning.cpp)
