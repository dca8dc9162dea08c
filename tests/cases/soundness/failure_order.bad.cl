// A compare-exchange that fails cannot release.
// check: --std CL2.0 --global 1 --buffer a=1 --buffer out=1
// expect: undefined-behavior
kernel void k(global atomic_int* a, global int* out) {
  int seen = 0;
  atomic_compare_exchange_strong_explicit(a, &seen, 1, memory_order_seq_cst, memory_order_release);
}
