// An attempt that fails races with a store of narrow scope, though the last attempt does not.
// check: --std CL2.0 --global 2 --local 1 --buffer f=1 --arg f=0 --disable cross-check,trials
// expect: data-race
__kernel void k(__global atomic_int* f) {
  if (get_group_id(0) == 0) {
    while (atomic_load_explicit(f, memory_order_acquire, memory_scope_device) != 1) {}
  } else {
    atomic_store_explicit(f, 0, memory_order_relaxed, memory_scope_work_group);
    atomic_store_explicit(f, 1, memory_order_release, memory_scope_device);
  }
}
