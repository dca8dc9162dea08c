// A third group overwrites the flag with a relaxed store, which ends the release sequence.
// check: --std CL2.0 --global 3 --local 1 --buffer f=1 --arg f=0 --buffer x=1 --buffer out=1
// expect: data-race
__kernel void k(__global atomic_int* f, __global int* x, __global int* out) {
  int g = get_group_id(0);
  if (g == 0) {
    x[0] = 1;
    atomic_store_explicit(f, 1, memory_order_release);
  } else if (g == 1) {
    while (atomic_load_explicit(f, memory_order_acquire) == 0) {}
    out[0] = x[0];
  } else {
    while (atomic_load_explicit(f, memory_order_relaxed) == 0) {}
    for (int i = 0; i < 2; i++) atomic_load_explicit(f, memory_order_relaxed);
    atomic_store_explicit(f, 2, memory_order_relaxed);
  }
}
