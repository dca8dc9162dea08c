// All must come to a barrier in the same iteration.
// Each thread has its own last iteration.
// check: --grid 1 --block 4 --buffer stop=4
// expect: barrier-divergence
__global__ void search(const int* stop) {
  for (int i = 0; i < 3; i++) {
    if (i == 2 || stop[threadIdx.x] == i) {
      __syncthreads();
      break;
    }
  }
}
