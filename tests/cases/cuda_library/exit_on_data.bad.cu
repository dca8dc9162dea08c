// Data decides which threads exit before a barrier.
// A thread reads what one that may have exited wrote.
// check: --grid 1 --block 8 --buffer keep=8 --buffer out=8
// expect: data-race
__global__ void pair(const int* keep, int* out) {
  __shared__ int t[8];
  const int l = threadIdx.x;
  t[l] = l;
  if (!keep[l]) return;
  __syncthreads();
  if (true) out[l] = t[l ^ 1];
}
