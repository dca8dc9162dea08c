// __syncthreads_count counts those that have not exited, and is a barrier.
// It takes all 40 to be there.
// check: --grid 1 --block 40 --buffer v=40
// expect: assertion
#include <cassert>

__global__ void count(const int* v) {
  __shared__ int first;
  if (threadIdx.x >= 35) return;
  if (threadIdx.x == 0) first = 5;
  assert(__syncthreads_count(threadIdx.x % 2 == 0) == 20);
  assert(first == 5 && __syncthreads_and(threadIdx.x < 35));
  assert(__syncthreads_or(v[threadIdx.x] == 3) || v[7] != 3);
}
