// The architecture chooses the code.
// The older one's has a race.
// check: --grid 1 --block 8 --buffer v=8 --arch sm_75
// expect: data-race
__global__ void fill(int* v) {
#if __CUDA_ARCH__ >= 900
  v[threadIdx.x] = 1;
#else
  v[0] = threadIdx.x;
#endif
}
