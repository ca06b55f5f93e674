// Textures, through a user's kernel that samples a list of points.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random_views.hpp"
#include "troika/copy.hpp"
#include "troika/program.hpp"

namespace troika::test {
namespace {

using Point = std::array<float, 4>;

struct Kind {
  int dimensions;
  bool layered;
  const char* cuda;
  const char* image;
  const char* coordinates;
};

constexpr std::array kinds{
    Kind{1, false, "tex1D<float4>(texture, p.x)", "image1d_t", "p.x"},
    Kind{2, false, "tex2D<float4>(texture, p.x, p.y)", "image2d_t", "p.xy"},
    Kind{3, false, "tex3D<float4>(texture, p.x, p.y, p.z)", "image3d_t", "p"},
    Kind{1, true, "tex1DLayered<float4>(texture, p.x, (int)p.y)", "image1d_array_t", "p.xy"},
    Kind{2, true, "tex2DLayered<float4>(texture, p.x, p.y, (int)p.z)", "image2d_array_t", "p"},
};

Kernel sampling_kernel(const Device& device, const Kind& kind) {
  const auto on_cpu = [](const Block& block, const Sampler& texture, Point* points) {
    Point& p = points[block.index.x];
    p = texture(p[0], p[1], p[2]);
  };
  return Program{
      device,
      {.cuda = "extern \"C\" __global__ void look(cudaTextureObject_t texture, float4* points) {"
               "  float4 p = points[blockIdx.x]; points[blockIdx.x] = FETCH; }",
       .opencl = "kernel void look(read_only IMAGE image, sampler_t sampler, global float4* points) {"
                 "  float4 p = points[get_global_id(0)];"
                 "  points[get_global_id(0)] = read_imagef(image, sampler, COORDINATES); }",
       .cpu = {{"look", on_cpu}},
       .defines = {{"FETCH", kind.cuda}, {"IMAGE", kind.image}, {"COORDINATES", kind.coordinates}}}}
      .kernel("look");
}

/// One channel of the exact sample, as a sum over the corners around the point.
long double exact_sample(const Texture& texture, const Numbers& values, const Kind& kind, const Point& point,
                         int channel) {
  const TextureOptions& options = texture.options();
  const int axes = kind.dimensions + (kind.layered ? 1 : 0);
  long double sum = 0;
  for (int corner = 0; corner < 1 << kind.dimensions; ++corner) {
    long double weight = 1;
    std::int64_t place = kind.layered ? std::lround(point[axes - 1]) : 0;
    for (int axis = kind.dimensions - 1; axis >= 0; --axis) {
      const std::int64_t extent = texture.shape()[axes - 1 - axis];
      long double x = static_cast<long double>(point[axis]) * (options.normalized_coordinates ? extent : 1);
      x = options.sampling == Sampling::linear ? x - 0.5 : std::floor(x);
      const std::int64_t index = static_cast<std::int64_t>(std::floor(x)) + (corner >> axis & 1);
      weight *= 1 - std::abs(x - index);
      place = place * extent + (options.addressing == Addressing::wrap
                                    ? (index % extent + extent) % extent
                                    : std::clamp<std::int64_t>(index, 0, extent - 1));
    }
    sum += weight * values[options.has_channels ? place * texture.shape()[-1] + channel : place];
  }
  return sum / (is_integer(texture.type()) ? reference::highest_of(texture.type()) : 1);
}

class Textures : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (!device().info().has_textures) GTEST_SKIP() << "this device has no textures";
  }

  std::vector<Point> look(const Kernel& kernel, const Texture& texture, std::vector<Point> points) const {
    const Buffer buffer{device(), points};
    queue().launch(kernel, {.grid = {points.size()}}, texture, buffer);
    queue().download(buffer, points);
    return points;
  }

  /// The points lie at odd eighths of a texel, so none is on a boundary.
  void expect_samples_right(const Kernel& kernel, const Kind& kind, Type type, int channels,
                            TextureOptions options, RandomViews& random) const {
    const int axes = kind.dimensions + (kind.layered ? 1 : 0);
    std::vector<std::int64_t> extents(axes);
    for (std::int64_t& extent : extents) extent = random.one_of({1, 2, 5, 7, 16});
    options.layered = kind.layered;
    options.has_channels = channels > 0;
    if (options.has_channels) extents.push_back(channels);
    if (device().info().driver.starts_with("Portable") && options.layered && options.normalized_coordinates) {
      EXPECT_TRUE(throws(ErrorCode::unsupported, "the wrong layer",
                         [&] { return Texture{device(), type, Shape{extents}, options}; }));
      return;
    }
    const Texture texture{device(), type, Shape{extents}, options};
    const Placed source{queue(), type, texture.shape(), random.arrangement(texture.shape().rank(), true)};
    const Numbers values = source.write(
        reference::random_numbers(type, texture.shape().size(), 1, 0,
                                  is_integer(type) ? static_cast<double>(reference::highest_of(type)) : 1));
    copy(queue(), source, texture);

    std::vector<Point> points(40);
    for (Point& point : points) {
      for (int axis = 0; axis < axes; ++axis) {
        const auto extent = static_cast<int>(extents[axes - 1 - axis]);
        const double x = (random.below(16 * extent) * 2 + 1) / 8.0 - 1.5 * extent;
        point[axis] = static_cast<float>(axis == kind.dimensions          ? random.below(extent)
                                         : options.normalized_coordinates ? x / extent
                                                                          : x);
      }
    }
    // A GPU keeps 8 bits of a weight, and may round what it blends to the texels' own precision.
    const bool is_coarse = is_real_gpu() && options.sampling == Sampling::linear;
    const double bound = is_coarse ? kind.dimensions / 256.0 : 2e-5;
    const std::vector<Point> samples = look(kernel, texture, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (int channel = 0; channel < std::max(channels, 1); ++channel) {
        ASSERT_NEAR(samples[i][channel],
                    static_cast<double>(exact_sample(texture, values, kind, points[i], channel)), bound)
            << fmt::format("{} {}, sampling {}, addressing {}, normalized {}, at {}, channel {}", kind.image,
                           to_string(source), static_cast<int>(options.sampling),
                           static_cast<int>(options.addressing), options.normalized_coordinates,
                           fmt::join(points[i], " "), channel);
      }
    }
  }

  Texture line_of(const std::vector<float>& values, const TextureOptions& options = {}) const {
    Texture texture{device(), Type::f32, {values.size()}, options};
    copy(queue(), queue().upload(values), texture);
    return texture;
  }
};
TROIKA_ON_EVERY_DEVICE(Textures);

TEST_P(Textures, EveryKindSamplesAsSpecified) {
  RandomViews random{4};
  for (const Kind& kind : kinds) {
    SCOPED_TRACE(kind.image);
    const Kernel kernel = sampling_kernel(device(), kind);
    for (const Type type : {Type::u8, Type::u16, Type::f16, Type::f32}) {
      for (int channels = 0; channels <= 4; ++channels) {
        const auto sampling = static_cast<Sampling>(random.below(2));
        const auto addressing = static_cast<Addressing>(random.below(2));
        expect_samples_right(kernel, kind, type, channels,
                             {sampling, addressing, addressing == Addressing::wrap || random.below(2) == 0},
                             random);
      }
    }
    for (const Sampling sampling : {Sampling::nearest, Sampling::linear}) {
      expect_samples_right(kernel, kind, Type::f32, 0, {sampling}, random);
      expect_samples_right(kernel, kind, Type::f32, 0, {sampling, Addressing::clamp, true}, random);
      expect_samples_right(kernel, kind, Type::f32, 0, {sampling, Addressing::wrap, true}, random);
    }
  }
}

TEST_P(Textures, WeightsHaveTheDocumentedSteps) {
  std::vector<Point> points(4097);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = {0.5F + static_cast<float>(i) / 4096};
  const std::vector<Point> samples =
      look(sampling_kernel(device(), kinds[0]), line_of({0, 1}, {Sampling::linear}), points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    ASSERT_NEAR(samples[i][0], points[i][0] - 0.5, is_real_gpu() ? 1.0 / 256 : 0) << i;
    if (device().info().compute_capability > 0) {
      ASSERT_EQ(std::fmod(samples[i][0], 1.0 / 256), 0) << i;
    }
  }
}

TEST_P(Textures, IsFilledAgainInQueueOrderAndInAGraph) {
  const Kernel kernel = sampling_kernel(device(), kinds[0]);
  const Array source = queue().upload(std::array{7});
  const Buffer point{device(), sizeof(Point)};
  std::optional texture = line_of({1, 2});
  const Graph graph{device(), [&](const Queue& recorder) {
                      copy(recorder, source, *texture);
                      recorder.fill(point, 0);
                      recorder.launch(kernel, {}, *texture, point);
                    }};
  EXPECT_EQ(look(kernel, *texture, {{1.5}})[0][0], 2);
  texture.reset();
  for (const int value : {7, 8}) {
    fill(queue(), value, source);
    queue().replay(graph);
    EXPECT_EQ(queue().download<float>(Array{point, Type::f32, {}})[0], value);
  }
}

TEST_P(Textures, MayBeDroppedWhileInUse) {
  const Kernel kernel = sampling_kernel(device(), kinds[0]);
  const Array points{device(), Type::f32, {20000, 4}};
  fill(queue(), 1.5, points);
  queue().launch(kernel, {.grid = {20000}}, line_of({1, 2}), points.buffer());
  (void)line_of({3, 4});
  const std::vector<float> samples = queue().download<float>(points);
  for (std::size_t i = 0; i < samples.size(); i += 4) ASSERT_EQ(samples[i], 2);
}

TEST_P(Textures, AnyCoordinateIsSafe) {
  if (device().backend() == Backend::opencl)
    GTEST_SKIP() << "OpenCL leaves a coordinate that is not finite undefined";
  const Kernel kernel = sampling_kernel(device(), kinds[0]);
  for (const Addressing addressing : {Addressing::clamp, Addressing::wrap}) {
    const Texture texture = line_of({5, 5, 5}, {Sampling::linear, addressing, true});
    for (const Point& sample : look(kernel, texture, {{NAN}, {INFINITY}, {-INFINITY}, {3e38F}, {-1e-30F}}))
      EXPECT_EQ(sample[0], 5);
  }
}

TEST_P(Textures, RefusesInWords) {
  const auto making = [&](Type type, const Shape& shape, const TextureOptions& options = {}) {
    return [=, this] { return Texture{device(), type, shape, options}; };
  };
  EXPECT_TRUE(throws(ErrorCode::unsupported, "the type is f64", making(Type::f64, {2})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "is beyond the extents", making(Type::u8, {2, 1 << 25})));
  EXPECT_TRUE(refuses("must have 1 to 3 axes", making(Type::u8, {2, 2, 2, 2})));
  EXPECT_TRUE(refuses("1 or 2 axes after that of the layers", making(Type::u8, {2}, {.layered = true})));
  EXPECT_TRUE(refuses("has 5 channels", making(Type::u8, {2, 5}, {.has_channels = true})));
  EXPECT_TRUE(refuses("no texel", making(Type::u8, {2, 0})));
  EXPECT_TRUE(
      refuses("wrap needs normalized_coordinates", making(Type::u8, {2}, {.addressing = Addressing::wrap})));

  const Texture texture = line_of({1, 2});
  const Buffer buffer{device(), 16};
  EXPECT_TRUE(
      refuses("does not broadcast", [&] { copy(queue(), Array{device(), Type::f32, {3}}, texture); }));
  EXPECT_TRUE(refuses("reach outside the source's 16 bytes", [&] { queue().copy(buffer, texture, 12); }));
  EXPECT_TRUE(refuses("not at a multiple of a texel's 4 bytes", [&] { queue().copy(buffer, texture, 2); }));
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(refuses("another device",
                        [&] { copy(Queue{open_device("cpu")}, Array{device(), Type::f32, {2}}, texture); }));
  }
  if (device().backend() == Backend::cuda) return;  // Its parameters have only sizes.
  const Kernel kernel = sampling_kernel(device(), kinds[0]);
  EXPECT_TRUE(refuses("argument 1 is a Buffer, but the kernel takes a Texture",
                      [&] { queue().launch(kernel, {}, buffer, buffer); }));
  EXPECT_TRUE(refuses("argument 2 is a Texture, but the kernel takes a Buffer",
                      [&] { queue().launch(kernel, {}, texture, texture); }));
  if (device().backend() != Backend::opencl) return;
  const Program program{device(),
                        {.opencl = "kernel void bare(read_only image2d_t image, global int* out) { *out = "
                                   "get_image_width(image); }"}};
  EXPECT_TRUE(refuses("a sampler_t right after each image", [&] { return program.kernel("bare"); }));
}

}  // namespace
}  // namespace troika::test
