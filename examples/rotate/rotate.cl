// A work-item makes one pixel, from the point of the texture that the rotation brings there. The one Texture
// argument gives both the image and its sampler.
__kernel void turn(__read_only image2d_t image, sampler_t sampler, __global float* turned, int side,
                   float cosine, float sine) {
  const int column = get_global_id(0);
  const int row = get_global_id(1);
  if (column >= side || row >= side) return;
  const float centre = 0.5f * side;
  const float x = column + 0.5f - centre;
  const float y = row + 0.5f - centre;
  const float2 point = (float2)(centre + cosine * x - sine * y, centre + sine * x + cosine * y);
  turned[row * side + column] = read_imagef(image, sampler, point).x;
}
