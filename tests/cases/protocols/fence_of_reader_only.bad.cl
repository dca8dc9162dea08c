// Group 0 releases nothing, so group 1 may see f set and a not.
// check: --std CL2.0 --global 2 --local 1 --buffer a=1 --arg a=0 --buffer f=1 --arg f=0 --buffer out=2
// expect: out-of-bounds
__kernel void k(__global atomic_int* a, __global atomic_int* f, __global int* out) {
  if (get_group_id(0) == 0) { atomic_fetch_add_explicit(a, 1, memory_order_relaxed); atomic_store_explicit(f, 1, memory_order_relaxed); return; }
  while (atomic_load_explicit(f, memory_order_relaxed) == 0) {}
  atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  if (atomic_fetch_add_explicit(a, 0, memory_order_relaxed) == 0) out[2] = 1;
}
