// A ballot on data makes the mask.
// check: --grid 1 --block 32 --buffer v=32 --buffer out=32
// expect: proved
__global__ void positives(const int* v, int* out) {
  const unsigned mask = __ballot_sync(~0u, v[threadIdx.x] > 0);
  int count = 0;
  if (v[threadIdx.x] > 0) count = __reduce_add_sync(mask, 1);
  __syncthreads();
  out[threadIdx.x] = count;
}
