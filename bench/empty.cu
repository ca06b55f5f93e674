// Does nothing, so that its time is the cost of a launch.
extern "C" __global__ void empty(float*, int) {}
