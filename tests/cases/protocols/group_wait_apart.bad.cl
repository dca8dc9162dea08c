// Each work-item tests the flag for itself, so they may come to the barrier in different trips.
// check: --std CL2.0 --global 4 --local 2 --buffer flag=1 --arg flag=0 --buffer out=3
// expect: barrier-divergence
__kernel void k(__global atomic_int* flag, __global int* out) {
  __local int seen;
  if (get_group_id(0) == 0) {
    atomic_store_explicit(flag, 1, memory_order_relaxed);
    return;
  }
  for (int hasMet = 0; !hasMet;) {
    hasMet = atomic_load_explicit(flag, memory_order_relaxed);
    if (hasMet) barrier(CLK_LOCAL_MEM_FENCE);
  }
}
