// A thread makes one pixel, from the point of the texture that the rotation brings there.
extern "C" __global__ void turn(cudaTextureObject_t image, float* turned, int side, float cosine,
                                float sine) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= side || row >= side) return;
  const float centre = 0.5F * side;
  const float x = column + 0.5F - centre;
  const float y = row + 0.5F - centre;
  turned[row * side + column] =
      tex2D<float>(image, centre + cosine * x - sine * y, centre + sine * x + cosine * y);
}
