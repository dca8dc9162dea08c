// A consumer waits for as many items as its ticket says, but reads the item of its own id.
// check: --std CL2.0 --global 4 --local 1 --buffer ready=1 --arg ready=0 --buffer next=1 --arg next=0 --buffer data=2 --buffer out=2
// expect: data-race
__kernel void k(__global atomic_int* ready, __global atomic_int* next, __global int* data, __global int* out) {
  int g = get_group_id(0);
  if (g < 2) {
    data[g] = 7;
    atomic_fetch_add_explicit(ready, 1, memory_order_release);
  } else {
    int t = atomic_fetch_add_explicit(next, 1, memory_order_relaxed);
    while (atomic_load_explicit(ready, memory_order_acquire) <= t) {}
    out[g - 2] = data[g - 2];
  }
}
