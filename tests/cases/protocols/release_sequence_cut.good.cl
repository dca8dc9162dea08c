// A store continues the release sequence of its own work-item.
// check: --std CL2.0 --global 3 --local 1 --buffer flag=1 --arg flag=0 --buffer data=2
// expect: proved
__kernel void k(__global atomic_int* flag, __global int* data) {
  if (get_group_id(0) == 0) {
    data[0] = 1;
    atomic_store_explicit(flag, 1, memory_order_release);
    atomic_store_explicit(flag, 2, memory_order_relaxed);
  } else if (get_group_id(0) == 1) {
    if (atomic_load_explicit(flag, memory_order_acquire) == 2) data[1] = data[0];
  } else {
    atomic_fetch_or_explicit(flag, 4, memory_order_relaxed);
  }
}
