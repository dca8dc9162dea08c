// A flag goes to 1 and then to 2, and another group waits for it.
// check: --std CL2.0 --global 2 --local 1 --buffer flag=2 --arg flag=0
// expect: proved
__kernel void k(__global atomic_int* flag) {
  if (get_group_id(0) == 0) {
    atomic_store_explicit(&flag[1], 1, memory_order_relaxed);
    atomic_store_explicit(flag, 1, memory_order_relaxed);
    atomic_store_explicit(flag, 2, memory_order_relaxed);
  } else {
    while (atomic_load_explicit(flag, memory_order_relaxed) < 1) {}
  }
}
