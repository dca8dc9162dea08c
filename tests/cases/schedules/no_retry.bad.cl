// Adds with a compare-and-swap, and never retries.
// check: --std CL2.0 --global 48 --local 8 --buffer in=48 --buffer total=1 --arg in=1 --arg total=0 --ensure 'atomic_load(total) == 48'
// expect: wrong-result

__kernel void add(__global const int* in, __global atomic_int* total) {
  int seen = atomic_load(total), mine = in[get_global_id(0)];
  atomic_compare_exchange_strong(total, &seen, seen + mine);
}
