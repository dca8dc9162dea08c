// Only a spurious failure leaves the loop with e == 1.
// check: --std CL2.0 --global 3 --local 1 --buffer f=1 --arg f=0 --buffer t=1 --arg t=0 --buffer out=1
// expect: out-of-bounds
__kernel void k(__global atomic_int* f, __global atomic_int* t, __global int* out) {
  int g = get_group_id(0);
  if (g == 0) {
    int e;
    for (;;) {
      e = 1;
      if (atomic_compare_exchange_weak_explicit(f, &e, 1, memory_order_relaxed, memory_order_relaxed)) continue;
      if (e != 0) break;
    }
    if (e == 1 && atomic_load_explicit(t, memory_order_relaxed) == 2) out[1] = 0;
  } else {
    int e = 0;
    if (atomic_compare_exchange_strong_explicit(t, &e, g, memory_order_relaxed, memory_order_relaxed)) { atomic_store_explicit(f, 1, memory_order_relaxed); atomic_store_explicit(f, 2, memory_order_relaxed); }
  }
}
