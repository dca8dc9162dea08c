// Each of 128 groups waits for the running sum of the one before it.
// One flag is raised before its sum is there.
// check: --std CL2.0 --kernel k --global 2048 --local 16 --buffer in=2048 --buffer out=2048 --buffer carry=128 --buffer ready=128 --arg ready=0 --against reference
// expect: data-race
__kernel void k(__global const uint* in, __global uint* out, __global uint* carry, __global atomic_int* ready) {
  __local uint before;
  const int g = get_group_id(0);
  const uint run = work_group_scan_inclusive_add(in[get_global_id(0)]);
  if (get_local_id(0) == 15) {
    while (g > 0 && atomic_load_explicit(&ready[g - 1], memory_order_acquire) == 0) {}
    before = g > 0 ? carry[g - 1] : 0;
    if (g == 77) atomic_store_explicit(&ready[g], 1, memory_order_release);
    carry[g] = before + run;
    atomic_store_explicit(&ready[g], 1, memory_order_release);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = before + run;
}

void reference(__global const uint* in, __global uint* out) {
  uint sum = 0;
  for (int i = 0; i < 2048; i++) out[i] = sum += in[i];
}
