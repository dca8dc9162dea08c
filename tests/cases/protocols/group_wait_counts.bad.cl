// The number of failed attempts becomes an index.
// check: --std CL2.0 --global 4 --local 2 --buffer flag=1 --arg flag=0 --buffer out=3
// expect: out-of-bounds
__kernel void k(__global atomic_int* flag, __global int* out) {
  __local int seen;
  if (get_group_id(0) == 0) {
    atomic_store_explicit(flag, 1, memory_order_relaxed);
    return;
  }
  uint trips = 0;
  for (;; trips++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) seen = atomic_load_explicit(flag, memory_order_relaxed);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (seen) break;
  }
  if (get_local_id(0) == 0) out[trips] = 1;
}
