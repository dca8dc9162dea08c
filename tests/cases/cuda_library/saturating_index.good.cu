// Conversions by intrinsics saturate, and make 0 of NaN.
// check: --grid 1 --block 1 --buffer x=1 --buffer bins=8
// expect: proved
__global__ void bin(const float* x, int* bins) { bins[min(__float2uint_rd(*x), 7u)] = 1; }
