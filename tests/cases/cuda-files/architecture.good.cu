// The architecture chooses the code.
// check: --grid 1 --block 8 --buffer v=8 --arch sm_90
// expect: proved
__global__ void fill(int* v) {
#if __CUDA_ARCH__ >= 900
  v[threadIdx.x] = 1;
#else
  v[0] = threadIdx.x;
#endif
}
