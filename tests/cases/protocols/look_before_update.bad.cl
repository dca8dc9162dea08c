// The unused update may take effect after the other group's, if no attempt has read it by then.
// check: --std CL2.0 --global 2 --local 1 --buffer f=1 --arg f=0 --buffer c=1 --arg c=0 --buffer y=1 --buffer out=1
// expect: out-of-bounds
__kernel void k(__global atomic_int* f, __global atomic_int* c, volatile __global int* y, __global int* out) {
  if (get_group_id(0) == 0) {
    atomic_fetch_add_explicit(c, 1, memory_order_relaxed);
    atomic_store_explicit(f, 1, memory_order_relaxed);
    while (atomic_load_explicit(c, memory_order_relaxed) != 3) { (void)y[0]; }
    y[0] = 1;
    atomic_fetch_add_explicit(c, 4, memory_order_relaxed);
  } else {
    while (atomic_load_explicit(f, memory_order_relaxed) == 0) {}
    if (atomic_fetch_add_explicit(c, 2, memory_order_relaxed) == 0) out[1] = 1;
  }
}
