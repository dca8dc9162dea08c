// A barrier for local memory does not order global atomics.
// check: --global 2 --local 2 --buffer count=1 --arg count=0
// expect: assertion
kernel void k(global int* count) {
  atomic_inc(count);
  barrier(CLK_LOCAL_MEM_FENCE);
  __assert(atomic_or(count, 0) == 2);
}
