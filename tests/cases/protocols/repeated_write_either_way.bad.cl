// One schedule releases before the first write and another after it. Neither covers the second.
// check: --std CL2.0 --global 2 --local 1 --buffer a=1 --arg a=0 --buffer b=1 --arg b=0 --buffer f=1 --arg f=0 --buffer go=1 --arg go=0 --buffer x=1 --buffer out=1
// expect: data-race
__kernel void k(__global atomic_int* a, __global atomic_int* b, __global atomic_int* f, __global atomic_int* go, __global int* x, __global int* out) {
  if (get_group_id(0) == 1) {
    atomic_store_explicit(a, 1, memory_order_relaxed);
    while (atomic_load_explicit(go, memory_order_relaxed) == 0) {}
    if (atomic_load_explicit(f, memory_order_acquire) == 1 && atomic_load_explicit(b, memory_order_relaxed) == 0) out[0] = x[0];
    return;
  }
  int c = atomic_load_explicit(a, memory_order_relaxed);
  for (int i = 0; i < 2; i++) {
    atomic_store_explicit(go, 0, memory_order_relaxed);
    if (i == 0 && !c) { atomic_store_explicit(b, 1, memory_order_relaxed); atomic_store_explicit(f, 1, memory_order_release); }
    x[0] = i;
    if (i == 0 && c) { atomic_store_explicit(f, 1, memory_order_release); atomic_store_explicit(b, 1, memory_order_relaxed); }
    c = 0;
  }
  atomic_store_explicit(go, 1, memory_order_relaxed);
}
