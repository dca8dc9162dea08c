// A launch must keep within the kernel's bounds.
// This one does not.
// check: --grid 1 --block 128
// expect: error
__global__ void __launch_bounds__(64, 2) fill(int* v) { v[threadIdx.x] = 1; }
