// Only a work-item that has not acquired can still read the first value of the flag.
// check: --std CL2.0 --global 3 --local 1 --buffer f=1 --arg f=0 --buffer g=1 --arg g=0 --buffer s=1 --arg s=0 --buffer a=1 --arg a=0 --buffer out=1
// expect: out-of-bounds
__kernel void k(__global atomic_int* f, __global atomic_int* g, __global atomic_int* s, __global atomic_int* a, __global int* out) {
  int id = get_group_id(0);
  if (id == 2) {
    atomic_store_explicit(f, 1, memory_order_relaxed);
    atomic_store_explicit(g, 1, memory_order_release);
    atomic_load_explicit(a, memory_order_relaxed);
    atomic_store_explicit(f, 2, memory_order_relaxed);
    atomic_store_explicit(s, 1, memory_order_relaxed);
    atomic_store_explicit(f, 3, memory_order_relaxed);
    barrier(CLK_LOCAL_MEM_FENCE);
    return;
  }
  if (id == 0 && !atomic_load_explicit(s, memory_order_relaxed)) while (!atomic_fetch_or_explicit(g, 0, memory_order_acquire)) {}
  if (id == 1) { while (!atomic_load_explicit(a, memory_order_relaxed)) {} return; }
  barrier(CLK_LOCAL_MEM_FENCE);
  int v;
  while ((v = atomic_load_explicit(f, memory_order_relaxed)) == 1 || v == 2) {}
  if (v == 0) out[1] = 1;
  atomic_store_explicit(a, 1, memory_order_relaxed);
}
