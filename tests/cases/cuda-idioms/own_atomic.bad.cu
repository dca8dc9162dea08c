// cuda::atomic may be a thread's own variable.
// atomicAdd may not act on one.
// check: --grid 1 --block 2 --buffer out=2 --ensure 'out[1] == 3'
// expect: undefined-behavior
#include <cuda/atomic>
__global__ void k(int* out) {
  int own = threadIdx.x;
  atomicAdd(&own, 2);
  out[threadIdx.x] = own;
}
