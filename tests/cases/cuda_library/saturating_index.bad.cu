// Conversions by intrinsics saturate, and make 0 of NaN.
// A negative number stays negative.
// check: --grid 1 --block 1 --buffer x=1 --buffer bins=8
// expect: out-of-bounds
__global__ void bin(const float* x, int* bins) { bins[min(__float2int_rd(*x), 7)] = 1; }
