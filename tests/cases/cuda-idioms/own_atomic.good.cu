// cuda::atomic may be a thread's own variable.
// check: --grid 1 --block 2 --buffer out=2 --ensure 'out[1] == 3'
// expect: proved
#include <cuda/atomic>
__global__ void k(int* out) {
  cuda::atomic<int> own(threadIdx.x);
  own.fetch_add(2, cuda::memory_order_relaxed);
  out[threadIdx.x] = own;
}
