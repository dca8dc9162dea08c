// All of 64 groups count themselves and wait, and then each uses the sum of all parts.
// The wait ends one group too early.
// check: --std CL2.0 --kernel k --global 1024 --local 16 --buffer in=1024 --buffer out=1024 --buffer part=64 --buffer count=1 --arg count=0 --against reference
// expect: data-race
__kernel void k(__global const uint* in, __global uint* out, __global uint* part, __global atomic_uint* count) {
  const uint sum = work_group_reduce_add(in[get_global_id(0)]);
  if (get_local_id(0) == 0) {
    part[get_group_id(0)] = sum;
    atomic_fetch_add_explicit(count, 1, memory_order_release);
    while (atomic_load_explicit(count, memory_order_acquire) < 63) {}
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  uint all = 0;
  for (int g = 0; g < 64; g++) all += part[g];
  out[get_global_id(0)] = all - in[get_global_id(0)];
}

void reference(__global const uint* in, __global uint* out) {
  uint all = 0;
  for (int i = 0; i < 1024; i++) all += in[i];
  for (int i = 0; i < 1024; i++) out[i] = all - in[i];
}
