// A vector is added atomically at an aligned place in global memory.
// check: --kernel k --arch sm_90 --grid 1 --block 1 --buffer o=8
// expect: proved
__global__ void k(float* o) { atomicAdd((float4*)(o+4), make_float4(1,1,1,1)); }
