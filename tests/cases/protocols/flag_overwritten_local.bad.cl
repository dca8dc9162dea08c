// Another group's store to the flag does not hand this group's local memory over.
// check: --std CL2.0 --global 4 --local 2 --buffer f=1 --arg f=0 --buffer x=1 --buffer out=1
// expect: data-race
__kernel void k(__global atomic_int* f, __global int* x, __global int* out) {
  __local int y;
  int g = get_global_id(0);
  if (g == 0) {
    y = 1;
    atomic_store_explicit(f, 1, memory_order_seq_cst);
  } else if (g == 1) {
    while (atomic_load_explicit(f, memory_order_seq_cst) == 0) {}
    out[0] = y;
  } else if (g == 2) {
    while (atomic_load_explicit(f, memory_order_seq_cst) == 0) {}
    atomic_store_explicit(f, 2, memory_order_seq_cst);
  }
}
