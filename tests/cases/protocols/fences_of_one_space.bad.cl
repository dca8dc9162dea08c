// Two fences hand global data over through a local flag.
// Fences for global memory alone do not synchronise through a local cell.
// check: --std CL2.0 --global 2 --local 2 --buffer data=2
// expect: data-race
#define FLAGS CLK_GLOBAL_MEM_FENCE
__kernel void k(__global int* data) {
  __local atomic_int flag;
  if (get_local_id(0) == 0) atomic_init(&flag, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) {
    data[0] = 1;
    atomic_work_item_fence(FLAGS, memory_order_release, memory_scope_work_group);
    atomic_store_explicit(&flag, 1, memory_order_relaxed, memory_scope_work_group);
  } else if (atomic_load_explicit(&flag, memory_order_relaxed, memory_scope_work_group)) {
    atomic_work_item_fence(FLAGS, memory_order_acquire, memory_scope_work_group);
    data[1] = data[0];
  }
}
