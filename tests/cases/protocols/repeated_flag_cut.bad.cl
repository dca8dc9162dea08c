// Group 1 reads the second 1. Group 2's store comes between the two, and cuts the release sequence.
// check: --std CL2.0 --global 3 --local 1 --buffer f=1 --arg f=0 --buffer go=2 --arg go=0 --buffer x=1 --buffer out=1
// expect: data-race|unknown
__kernel void k(__global atomic_int* f, __global atomic_int* go, __global int* x, __global int* out) {
  int g = get_group_id(0);
  if (g == 0) {
    x[0] = 1;
    atomic_store_explicit(f, 1, memory_order_release); atomic_store_explicit(f, 1, memory_order_relaxed); atomic_store_explicit(f, 2, memory_order_relaxed);
    atomic_store_explicit(go, 1, memory_order_relaxed);
  } else if (g == 1) {
    if (atomic_load_explicit(go, memory_order_relaxed) == 1 && atomic_load_explicit(f, memory_order_acquire) == 1) { out[0] = x[0]; atomic_store_explicit(go + 1, 1, memory_order_relaxed); }
  } else {
    if (atomic_load_explicit(go + 1, memory_order_relaxed) == 1) atomic_store_explicit(f, 3, memory_order_relaxed);
  }
}
