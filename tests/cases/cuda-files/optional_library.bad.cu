// Code for a machine without a library is checked only on request.
// The author's machine may well have it.
// check: --grid 1 --block 8 --buffer v=8
// expect: error+build-error
__global__ void fill(int* v) {
#if __has_include(<cub/cub.cuh>)
  v[0] = threadIdx.x;
#else
  v[threadIdx.x] = 1;
#endif
}
