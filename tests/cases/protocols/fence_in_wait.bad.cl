// Only a failed attempt runs the fence. If the first one succeeds, nothing releases x.
// check: --std CL2.0 --global 2 --local 1 --buffer f=1 --arg f=0 --buffer go=1 --arg go=0 --buffer x=1 --buffer y=1 --buffer out=1
// expect: data-race
__kernel void k(__global atomic_int* f, __global atomic_int* go, __global int* x, volatile __global int* y, __global int* out) {
  if (get_group_id(0) == 0) {
    x[0] = 1;
    barrier(CLK_GLOBAL_MEM_FENCE);
    while (atomic_load_explicit(go, memory_order_relaxed) == 0) { atomic_work_item_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device); (void)y[0]; }
    y[0] = 1;
    atomic_store_explicit(f, 1, memory_order_relaxed);
  } else {
    atomic_store_explicit(go, 1, memory_order_relaxed);
    while (atomic_load_explicit(f, memory_order_acquire) == 0) {}
    out[0] = x[0];
  }
}
