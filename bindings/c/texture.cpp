#include "bindings/c/handles.hpp"
#include "troika/copy.hpp"
#include "troika/sampler.hpp"

using namespace troika;
using namespace troika::c;

troika_status troika_texture_options_init(troika_texture_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_texture_create(const troika_device* device, troika_type type, int rank,
                                    const int64_t* shape, const troika_texture_options* options,
                                    troika_texture** texture) {
  return create(texture, [&] {
    const troika_texture_options given = read_struct(options, {}, "options");
    return Texture{get(device, "device"),
                   element_type(type),
                   Shape{per_axis(shape, rank, "shape")},
                   {.sampling = enumerator(given.sampling, Sampling::linear, "sampling"),
                    .addressing = enumerator(given.addressing, Addressing::wrap, "addressing"),
                    .normalized_coordinates = given.normalized_coordinates != 0,
                    .layered = given.layered != 0,
                    .has_channels = given.has_channels != 0}};
  });
}

troika_status troika_texture_get_info(const troika_texture* texture, troika_texture_info* info) {
  return guard([&] {
    const Texture& subject = get(texture, "texture");
    troika_texture_info facts{
        0, static_cast<troika_type>(subject.type()), subject.shape().rank(), {}, subject.size_bytes()};
    std::ranges::copy(subject.shape(), facts.shape);
    write_struct(info, facts, "info");
  });
}

void troika_texture_release(troika_texture* texture) { delete texture; }

troika_status troika_copy_to_texture(const troika_queue* queue, const troika_array* source,
                                     const troika_texture* target) {
  return guard([&] { copy(get(queue, "queue"), get(source, "source"), get(target, "target")); });
}

troika_status troika_sample(const troika_sampler* sampler, float x, float y, float z, float* channels) {
  return guard([&] {
    const Sampler& sample = *reinterpret_cast<const Sampler*>(need(sampler, "sampler"));
    std::ranges::copy(sample(x, y, z), need(channels, "channels"));
  });
}
