// See samples.hpp.
typedef struct {
  char small;
  long large;
  float values[3];
} Record;

kernel void nothing() {}

kernel void add(global int* x, int amount) { x[get_global_id(0)] += amount; }

kernel void append(global int* x, int digit) { x[get_global_id(0)] = 10 * x[get_global_id(0)] + digit; }

kernel void churn(global uint* x, int rounds) {
  uint value = *x;
  for (int round = 0; round < rounds; ++round) value = (value ^ (value >> 7)) * 1664525 + 1;
  *x = value;
}

kernel void locate(global int* out) {
  size_t block = 0, thread = 0, threads = 1;
  int of_block = 0, of_thread = 0;
  for (int axis = 2; axis >= 0; --axis) {
    block = block * get_num_groups(axis) + get_group_id(axis);
    thread = thread * get_local_size(axis) + get_local_id(axis);
    threads *= get_local_size(axis);
    of_block = 10 * of_block + get_group_id(axis);
    of_thread = 10 * of_thread + get_local_id(axis);
  }
  out[block * threads + thread] = 1000 * of_block + of_thread;
}

kernel void reverse(global int* x, int n, local int* shared) {
  x += get_group_id(0) * n;
  for (int i = get_local_id(0); i < n; i += get_local_size(0)) shared[i] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (int i = get_local_id(0); i < n; i += get_local_size(0)) x[i] = shared[n - 1 - i];
}

kernel void unpack(global long* out, char tiny, Record record, long wide) {
  out[0] = tiny;
  out[1] = record.small;
  out[2] = record.large;
  out[3] = (long)record.values[2];
  out[4] = wide;
}

kernel void look_up(global int* x, constant int* table) { x[get_global_id(0)] = table[x[get_global_id(0)]]; }

kernel void greet(int n) { printf("hello %d\n", n); }

// Far beyond any memory that is mapped.
kernel void fault(global int* x) { x[1L << 44] = 1; }

// Blocks of 64 threads only, with 256 bytes of shared memory of their own.
kernel __attribute__((reqd_work_group_size(64, 1, 1))) void rotate_64(global int* x) {
  local int shared[64];
  shared[get_local_id(0)] = x[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_local_id(0)] = shared[(get_local_id(0) + 1) % 64];
}
