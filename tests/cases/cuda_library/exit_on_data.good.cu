// Data decides which threads exit before a barrier.
// check: --grid 1 --block 8 --buffer keep=8 --buffer out=8
// expect: proved
__global__ void pair(const int* keep, int* out) {
  __shared__ int t[8];
  const int l = threadIdx.x;
  if (!keep[l]) return;
  t[l] = l;
  __syncthreads();
  if (keep[l ^ 1]) out[l] = t[l ^ 1];
}
