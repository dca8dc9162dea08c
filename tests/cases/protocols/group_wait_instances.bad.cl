// If n is 1, the work-items come to the barrier in different trips of the inner loop.
// check: --std CL2.0 --global 4 --local 2 --buffer f=1 --arg f=0
// expect: barrier-divergence
__kernel void k(__global atomic_int* f) {
  __local int n;
  int l = get_local_id(0);
  if (get_group_id(0) == 1) { if (l == 0) atomic_store_explicit(f, 1, memory_order_relaxed); return; }
  if (l == 0) n = atomic_load_explicit(f, memory_order_relaxed);
  barrier(CLK_LOCAL_MEM_FENCE);
  int skip = n;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (l == 0) n = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int o = 0; o < 2; o++) {
    if (o == 0 && l == 1) continue;
    for (;;) {
      if (skip > 0) { skip--; continue; }
      int v;
      while ((v = atomic_load_explicit(f, memory_order_relaxed)) == 0) {}
      if (o == 1) barrier(CLK_LOCAL_MEM_FENCE);
      if (v == 1) break;
    }
  }
}
