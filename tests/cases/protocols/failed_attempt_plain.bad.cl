// The holder of a lock reads its word plainly while another's exchange fails.
// check: --std CL2.0 --global 3 --local 1 --buffer l=1 --arg l=0 --buffer n=1 --arg n=0 --buffer out=1 --disable cross-check,trials
// expect: data-race
__kernel void k(__global atomic_int* l, __global int* n, __global int* out) {
  while (atomic_exchange_explicit(l, 1, memory_order_acquire)) {}
  if (get_group_id(0) == 1 && n[0] == 1 && n[0] == 1) out[0] = *(__global int*)l;
  n[0] += get_group_id(0) == 0 ? 1 : 2;
  atomic_store_explicit(l, 0, memory_order_release);
}
