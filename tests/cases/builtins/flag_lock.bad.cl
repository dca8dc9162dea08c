// A relaxed unlock publishes nothing.
// check: --std CL2.0 --global 2 --local 1 --buffer lock=1 --arg lock=0 --buffer sum=1
// expect: data-race

kernel void count(global atomic_flag *lock, global uint *sum) {
  while (atomic_flag_test_and_set_explicit(lock, memory_order_acquire)) {
  }
  *sum += 1;
  atomic_flag_clear_explicit(lock, memory_order_relaxed);
}
