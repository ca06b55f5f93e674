// Troika from C: a matmul, and the sum of its result. Usage: troika-example-c [cpu|cuda|opencl]
#include <stdio.h>
#include <stdlib.h>
#include <troika/troika.h>

static void check(troika_status status) {
  if (status == TROIKA_OK) return;
  fprintf(stderr, "%s\n", troika_last_error());
  exit(1);
}

int main(int argc, char** argv) {
  troika_device* device;
  troika_queue* queue;
  check(troika_device_open(argc > 1 ? argv[1] : "auto", &device));
  check(troika_queue_create(device, &queue));

  const float values[2][3] = {{1, 2, 3}, {4, 5, 6}};
  troika_array *a, *a_transposed, *c, *total;
  check(troika_array_create(device, TROIKA_TYPE_F32, 2, (int64_t[]){2, 3}, &a));
  check(troika_array_transpose(a, &a_transposed));
  check(troika_array_create(device, TROIKA_TYPE_F32, 2, (int64_t[]){2, 2}, &c));
  check(troika_array_create(device, TROIKA_TYPE_F32, 0, NULL, &total));
  check(troika_queue_upload(queue, values, sizeof values, a));

  troika_matmul_options options;
  check(troika_matmul_options_init(&options, sizeof options));
  options.alpha = 2;
  check(troika_matmul(queue, a, a_transposed, c, &options));
  check(troika_reduce(queue, c, total, NULL));  // Null options mean the defaults: here, the sum.
  float sum;
  check(troika_queue_download(queue, total, &sum, sizeof sum));

  troika_device_info info = {.struct_size = sizeof info};
  check(troika_device_get_info(device, &info));
  const int right = sum == 28 + 64 + 64 + 154;
  printf("%s: the sum of 2 a a^T is %g: %s\n", info.id, sum, right ? "right" : "WRONG");

  troika_array_release(total);
  troika_array_release(c);
  troika_array_release(a_transposed);
  troika_array_release(a);
  troika_queue_release(queue);
  troika_device_release(device);
  return right ? 0 : 1;
}
