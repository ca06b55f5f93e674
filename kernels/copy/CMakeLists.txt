target_sources(troika PRIVATE copy.cpp axes.cpp launch.cpp)
troika_embed_cuda(tiles.cu)
troika_embed_opencl(tiles.cl AFTER number.h tiles.h)
