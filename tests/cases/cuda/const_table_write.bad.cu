// A cast takes const from a __device__ table.
// check: --kernel k --grid 1 --block 1 --buffer o=4
// expect: undefined-behavior
__device__ const int c[4]={1,2,3,4};
__global__ void k(int* o) { ((int*)c)[o[0]&3]=1; }
