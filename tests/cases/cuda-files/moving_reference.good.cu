// A copy of any length may overlap itself.
// check: --grid 1 --block 8 --arg n=2..8 --buffer v=8 --against slide
// expect: proved
#include <algorithm>

__global__ void shift(int* v, int n) {
  const int i = threadIdx.x, value = v[i];
  __syncthreads();
  if (i + 1 < n) v[i + 1] = value;
}

void slide(int* v, int n) { std::copy_backward(v, v + n - 1, v + n); }
