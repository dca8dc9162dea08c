// All must come to a barrier in the same iteration.
// check: --grid 1 --block 4 --buffer stop=4
// expect: proved
__global__ void search(const int* stop) {
  for (int i = 0; i < 3; i++) {
    if (i == 2 || stop[0] == i) {
      __syncthreads();
      break;
    }
  }
}
