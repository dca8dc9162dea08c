// Counts under a lock of relaxed atomics; the fences name the wrong memory.
// check: --global 3 --local 3 --buffer lock=1 --buffer total=1 --arg lock=0 --arg total=0 --ensure 'total[0] == 3'
// expect: data-race

__kernel void count(__global int* lock, __global int* total) {
  while (atomic_cmpxchg(lock, 0, 1) != 0) {}
  mem_fence(CLK_LOCAL_MEM_FENCE);
  total[0] += 1;
  mem_fence(CLK_LOCAL_MEM_FENCE);
  atomic_xchg(lock, 0);
}
