// The holder of this lock waits for its warp, which waits for the lock. Fair scheduling would prove it.
// check: --global 2 --local 2 --std CL3.0 --lock-step 2 --buffer lock=1 --arg lock=0 --buffer sum=1
// expect: unknown
__kernel void add(__global atomic_int *lock, __global int *sum) {
  while (atomic_exchange(lock, 1) != 0) {}
  sum[0] += 1;
  atomic_store(lock, 0);
}
