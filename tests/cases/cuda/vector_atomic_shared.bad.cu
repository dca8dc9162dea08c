// A vector is added atomically in shared memory.
// check: --kernel k --arch sm_90 --grid 1 --block 1 --buffer o=8
// expect: undefined-behavior
__global__ void k(float* o) { __shared__ float4 s; s=make_float4(0,0,0,0); atomicAdd(&s, make_float4(1,1,1,1)); o[0]=s.x; }
