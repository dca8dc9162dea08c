// In a search of schedules, too, a barrier does not order those that have exited.
// The writer exits.
// check: --grid 1 --block 3 --buffer data=2 --schedules all
// expect: data-race
__global__ void pass(int* data) {
  if (threadIdx.x == 1) data[0] = 1;
  if (threadIdx.x == 1) return;
  __syncthreads();
  if (threadIdx.x == 2) data[1] = data[0];
}
