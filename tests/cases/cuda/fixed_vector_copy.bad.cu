// A vector is copied between two constant addresses that are not aligned for it.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: misaligned
__global__ void k(float* o) { __shared__ __align__(16) float a[8], b[8];
 for (int i=0;i<8;++i) b[i]=i;
 *(float4*)&a[1] = *(float4*)&b[1]; o[0]=a[1]; }
