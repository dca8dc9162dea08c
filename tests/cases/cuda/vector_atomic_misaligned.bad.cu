// A vector is added atomically one float into a buffer.
// check: --kernel k --arch sm_90 --grid 1 --block 1 --buffer o=8
// expect: undefined-behavior
__global__ void k(float* o) { atomicAdd((float4*)(o+1), make_float4(1,1,1,1)); }
