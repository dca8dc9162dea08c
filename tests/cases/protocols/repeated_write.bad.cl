// The second trip writes again after the release, and then the work-item ends.
// check: --std CL2.0 --global 2 --local 1 --buffer f=1 --arg f=0 --buffer x=1 --buffer out=1
// expect: data-race
__kernel void k(__global atomic_int* f, __global int* x, __global int* out) {
  if (get_group_id(0) == 0) {
    for (int i = 0; i < 2; i++) {
      x[0] = 5;
      if (i == 0) atomic_store_explicit(f, 1, memory_order_release);
    }
  } else {
    while (atomic_load_explicit(f, memory_order_acquire) == 0) {}
    out[0] = x[0];
  }
}
