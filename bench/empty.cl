// Does nothing, so that its time is the cost of a launch.
__kernel void empty(__global float* data, int count) {}
