// Threads leave a loop with a barrier one by one, and exit.
// They wait at a later barrier instead.
// check: --grid 1 --block 8 --arg n=1..20 --buffer v=20
// expect: barrier-divergence
__global__ void stride(int* v, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    v[i] = i;
    __syncthreads();
  }
  __syncthreads();
}
