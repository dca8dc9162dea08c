// Order passes from lane to lane along meetings.
// The meetings come in the wrong order.
// check: --grid 1 --block 3
// expect: data-race|uninitialized-read
__global__ void relay(int* out) {
  __shared__ int t;
  const int l = threadIdx.x;
  if (l == 0) t = 7;
  if (l != 0) __syncwarp(6);
  if (l != 2) __syncwarp(3);
  if (l == 2) *out = t;
}
