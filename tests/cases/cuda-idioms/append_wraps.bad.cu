// A counter starts high, but its additions never wrap it.
// They can, and a negative ticket passes the test.
// check: --grid 'ceildiv(n,32)' --block 32 --arg n=1..100000 --buffer dst=16 --buffer count=1 --arg count=2147483647
// expect: out-of-bounds
__global__ void k(int* dst, int* count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const int at = atomicAdd(count, 1);
  if (at < 16) dst[at] = i;
}
