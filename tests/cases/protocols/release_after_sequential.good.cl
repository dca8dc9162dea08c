// The work-item's own second store carries on the sequence of its first, local memory included.
// check: --std CL2.0 --global 2 --local 2 --buffer f=1 --arg f=0 --buffer out=1
// expect: proved
__kernel void k(__global atomic_int* f, __global int* out) {
  __local int s;
  if (get_local_id(0) == 1) { s = 1; atomic_store_explicit(f, 1, memory_order_seq_cst); atomic_store_explicit(f, 2, memory_order_release); }
  else { while (atomic_load_explicit(f, memory_order_seq_cst) == 0) {} out[0] = s; }
}
