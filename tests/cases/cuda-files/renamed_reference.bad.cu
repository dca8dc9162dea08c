// A reference has its own names for the parameters, and clears its result.
// The kernel leaves out the last value.
// check: --grid 2 --block 8 --arg n=12 --arg d_in=0..3 --arg d_bins=0 --buffer d_in=n --buffer d_bins=4 --against countOnCpu
// expect: wrong-result
#include <cstring>

__global__ void count(unsigned* d_in, int* d_bins, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n - 1) atomicAdd(&d_bins[d_in[i]], 1);
}

void countOnCpu(int* h_bins, unsigned* values, int size) {
  std::memset(h_bins, 0, (size / 3) * sizeof(int));
  for (int i = 0; i < size; i++) h_bins[values[i]]++;
}
