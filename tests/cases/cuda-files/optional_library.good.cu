// Code for a machine without a library is checked only on request.
// check: --grid 1 --block 8 --buffer v=8 -D '__has_include(x)=0'
// expect: proved
__global__ void fill(int* v) {
#if __has_include(<cub/cub.cuh>)
  v[0] = threadIdx.x;
#else
  v[threadIdx.x] = 1;
#endif
}
