// The reference needs a search, and k runs after each outcome. Its threads may wait at different barriers.
// check: --kernel k --against ref --grid 1 --block 2 --buffer f=1 --arg f=0 --buffer in=2 --buffer out=1
// expect: barrier-divergence
__global__ void ref(int* f, const int* in, int* out) {
  if (threadIdx.x == 0) atomicExch(f, 1);
  else { while (atomicAdd(f, 0) == 0) {} out[0] = 1; }
}
__global__ void k(int* f, const int* in, int* out) {
  if (in[threadIdx.x] == 987654) __syncthreads();
  __syncthreads();
  if (threadIdx.x == 0) { f[0] = 1; out[0] = 1; }
}
