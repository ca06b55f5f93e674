// What the manual's C takes for granted. It is compiled, but never linked.
#pragma once

#include <stdio.h>
#include <troika/troika.h>

void check(troika_status status);

extern troika_device* device;
extern troika_queue* queue;
extern troika_array *a, *b, *c, *x, *table, *means, *signal, *spectrum, *offsets, *columns, *values;
extern troika_buffer* buffer;
extern troika_fft_plan* plan;
extern troika_sparse* matrix;
extern troika_preconditioner* factors;
extern troika_program* program;
extern troika_kernel* kernel;
extern const char *cuda_text, *opencl_text;
extern float* samples;
extern int64_t n, count;
