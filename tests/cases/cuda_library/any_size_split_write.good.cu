// For every size: neighbouring writes on both sides of a __syncwarp.
// check: --grid g --block 32 --arg g=1..10000000 --buffer out=32*g
// expect: proved
__global__ void pairs(int* out, int g) {
  __shared__ int s[64];
  const int l = threadIdx.x;
  int own[2] = {l, g};
  for (int i = 0; i < 2; i++) {
    s[2 * l + i] = own[i];
    if (i == 0) __syncwarp();
  }
  if (blockIdx.x == 3000) out[l] = s[2 * (l ^ 1)];
}
