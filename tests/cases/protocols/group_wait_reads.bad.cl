// Group 1 stores 1 again, which cuts the release sequence. An attempt that reads that store races on s.
// check: --std CL2.0 --global 4 --local 2 --buffer f=1 --arg f=0 --buffer out=1
// expect: data-race
__kernel void k(__global atomic_int* f, __global int* out) {
  __local int s, done;
  int l = get_local_id(0);
  if (get_group_id(0) == 1) {
    if (l == 0) { while (atomic_load_explicit(f, memory_order_relaxed) != 1) {} atomic_store_explicit(f, 1, memory_order_relaxed); atomic_store_explicit(f, 2, memory_order_relaxed); }
    return;
  }
  if (l == 1) { s = 5; atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device); atomic_store_explicit(f, 1, memory_order_relaxed); }
  barrier(CLK_GLOBAL_MEM_FENCE);
  for (;;) {
    if (l == 0) { int v = atomic_load_explicit(f, memory_order_relaxed); atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_device); done = v == 1 ? s != 5 : v == 2; }
    barrier(CLK_LOCAL_MEM_FENCE);
    int d = done;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (d) break;
  }
}
