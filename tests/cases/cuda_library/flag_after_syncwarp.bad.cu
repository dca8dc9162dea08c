// In a search of schedules, too, __syncwarp orders only its mask.
// The writer is not among those who meet the one that signals.
// check: --grid 1 --block 4 --buffer flag=1 --arg flag=0 --buffer data=2
// expect: data-race
#include <cuda/atomic>

__global__ void hand(int* flag, int* data) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  const int l = threadIdx.x;
  if (l == 3) {
    while (ready.load(cuda::memory_order_acquire) == 0) continue;
    data[1] = data[0];
    return;
  }
  if (l == 1) data[0] = 1;
  __syncwarp(l == 1 ? 2 : 5);
  if (l == 2) ready.store(1, cuda::memory_order_release);
}
