// A hinted load is a plain one, of global memory.
// check: --grid 1 --block 4 --buffer in=4 --buffer out=4
// expect: proved
__global__ void copy(const float4* in, float4* out) { __stcs(out + threadIdx.x, __ldg(in + threadIdx.x)); }
