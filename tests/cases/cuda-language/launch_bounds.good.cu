// A launch must keep within the kernel's bounds.
// check: --grid 1 --block 64
// expect: proved
__global__ void __launch_bounds__(64, 2) fill(int* v) { v[threadIdx.x] = 1; }
