// Counts under a spin lock; relaxed atomics publish nothing.
// check: --std CL2.0 --global 3 --local 1 --buffer lock=1 --buffer total=1 --arg lock=0 --arg total=0 --ensure 'total[0] == 3'
// expect: data-race

__kernel void count(__global atomic_int* lock, __global int* total) {
  while (atomic_exchange_explicit(lock, 1, memory_order_relaxed)) {}
  total[0] += 1;
  atomic_store_explicit(lock, 0, memory_order_relaxed);
}
