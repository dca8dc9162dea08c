// A copy of any length may overlap itself.
// The kernel gives what a copy in the wrong direction would.
// check: --grid 1 --block 8 --arg n=2..8 --buffer v=8 --against slide
// expect: wrong-result
#include <algorithm>

__global__ void shift(int* v, int n) {
  const int i = threadIdx.x, value = v[0];
  __syncthreads();
  if (i + 1 < n) v[i + 1] = value;
}

void slide(int* v, int n) { std::copy_backward(v, v + n - 1, v + n); }
